import { type Database, type Reader, type SqlValue, toRawStatement } from "./database";
import type { Driver, Result } from "./drivers/driver";
import { openLocalDriver } from "./drivers/local";
import { ormOver } from "./drivers/orm";
import { IN_MEMORY, isRemote, resolveLocation } from "./location";
import { migrate, requireMigrated } from "./migrate";

export interface OpenOptions {
  readOnly?: boolean;
  authToken?: string;
}

/** Opens a path, a `file:` URL, `:memory:` or a libSQL server's URL. Unless read-only, it creates and migrates the database. */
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
    await (readOnly ? requireMigrated(db) : migrate(db));
  } catch (error) {
    db.close();
    throw error;
  }
  return db;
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

function toObjects<Row>({ columns, rows }: Result): Row[] {
  return rows.map((values) => {
    const row: Record<string, unknown> = {};
    for (let index = 0; index < columns.length; index++) row[columns[index] as string] = values[index];
    return row as Row;
  });
}
