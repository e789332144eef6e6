import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { backupBeside, backupDatabase } from "./backup";
import { type Database, type Reader, type SqlValue, toRawStatement } from "./database";
import { type Driver, IN_MEMORY, type SqlResult } from "./drivers/driver";
import { openLocalDriver } from "./drivers/local";
import { ormOver } from "./drivers/orm";
import { isRemote, resolveLocation } from "./location";
import { readHead } from "./log";
import { isMigrated, migrate, readVersion, requireMigrated, unusable } from "./migrate";
import { findStaleViews, isUnreplayable, rebuildStaleViews, rebuiltTo } from "./rebuild";
import { VIEWS } from "./views";

export interface OpenOptions {
  readOnly?: boolean;
  /** What a read-only open does with a database from an older version. The default is to refuse it. */
  ifOlder?: "copy" | "read";
  /** For a check's own copy: a log that cannot be replayed leaves the views half rebuilt, and the check then names the damage. */
  toCheck?: boolean;
  authToken?: string;
  /** Told how an upgrade is going. The default writes to standard error. */
  onProgress?: (message: string) => void;
}

/** Opens a path, a `file:` URL, `:memory:` or a libSQL server's URL. Unless read-only, it creates and upgrades the database. */
export async function openDatabase(location: string, options: OpenOptions = {}): Promise<Database> {
  const resolved = resolveLocation(location);
  const readOnly = options.readOnly === true && resolved !== IN_MEMORY;
  const driver = await openDriver(resolved, readOnly, options.authToken);
  const db: Database = {
    location: resolved,
    ...readerOver(driver),
    readConsistently: (work) => driver.readConsistently((read) => work(readerOver({ read, write: refuseWrite }))),
    async commit(statements): Promise<void> {
      if (statements.length > 0) await driver.write(statements.map(toRawStatement));
    },
    close: driver.close,
  };
  try {
    if (readOnly) return await makeReadable(db, options);
    await upgrade(db, options);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Opens a database read-only for as long as `work` takes. */
export async function readDatabase<SqlResult>(
  source: OpenOptions & { location: string },
  work: (db: Database) => Promise<SqlResult>,
): Promise<SqlResult> {
  const db = await openDatabase(source.location, { ...source, readOnly: true });
  try {
    return await work(db);
  } finally {
    db.close();
  }
}

async function upgrade(db: Database, { onProgress = console.error, toCheck }: OpenOptions): Promise<void> {
  let backup = await migrate(db);
  const stale = await findStaleViews(db, VIEWS);
  if (stale.length > 0 && rebuiltTo(stale) === null && (await readHead(db)).seq > 0) backup ??= await backupBeside(db, "views");
  if (backup) onProgress(`Upgrading the database. The database as it was is in ${backup}.`);
  await rebuildStaleViews(db, VIEWS, onProgress).catch((error: unknown) => {
    if (!toCheck || !isUnreplayable(error)) throw error;
  });
}

async function makeReadable(db: Database, options: OpenOptions): Promise<Database> {
  const isCurrent = (await isMigrated(db)) && (await findStaleViews(db, VIEWS)).length === 0;
  if (isCurrent || options.ifOlder === "read") return db;
  // A check must not upgrade the file itself: the older version may still be running on it, and would then refuse it.
  if (options.ifOlder === "copy" && !isRemote(db.location) && (await readVersion(db)) > 0) {
    const pages = await db.get<{ integrity_check: string }>("PRAGMA integrity_check(1)").catch(() => undefined);
    // A copy of a damaged file would fail, or hide the damage.
    if (pages?.integrity_check !== "ok") return db;
    (options.onProgress ?? console.error)("The database is from an older version, so an upgraded temporary copy of it is read.");
    return openUpgradedCopy(db);
  }
  await requireMigrated(db);
  throw unusable(db, "has views that must be rebuilt for this version of Countersign. Run `countersign serve` to upgrade it");
}

/** The copy keeps the original's `location`, by which its last checkpoint is found. Closing it closes both. */
async function openUpgradedCopy(db: Database): Promise<Database> {
  const folder = mkdtempSync(join(tmpdir(), "countersign-upgrade-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    const { file } = await backupDatabase(db, join(folder, "copy.db"));
    const copy = await openDatabase(file, { onProgress() {}, toCheck: true });
    function close(): void {
      copy.close();
      db.close();
      remove();
    }
    return { ...copy, location: db.location, close };
  } catch (error) {
    remove();
    throw error;
  }
}

async function openDriver(location: string, readOnly: boolean, authToken: string | undefined): Promise<Driver> {
  if (!isRemote(location)) return openLocalDriver(location, readOnly);
  const { openRemoteDriver } = await import("./drivers/remote");
  return openRemoteDriver(location, authToken, readOnly);
}

function refuseWrite(): never {
  throw new Error("A consistent read cannot write.");
}

function readerOver(driver: Pick<Driver, "read" | "write">): Reader {
  const all = async <Row>(sql: string, args: readonly SqlValue[] = []): Promise<Row[]> =>
    toObjects<Row>(await driver.read({ sql, args }));
  return {
    orm: ormOver(driver),
    all,
    get: async <Row>(sql: string, args?: readonly SqlValue[]) => (await all<Row>(sql, args))[0],
  };
}

function toObjects<Row>({ columns, rows }: SqlResult): Row[] {
  return rows.map((values) => {
    const row: Record<string, unknown> = {};
    for (let index = 0; index < columns.length; index++) row[columns[index] as string] = values[index];
    return row as Row;
  });
}
