import { accessSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import { type Connection, connect } from "./connection";
import { codeOf, type Driver, IN_MEMORY, type RawStatement, type Read, type SqlResult } from "./driver";

const LOCK_WAIT_MS = 5000;
const MAX_PAUSE_MS = 20;
/** Native memory is freed only between turns of the event loop, which a chain of awaited reads would never reach. */
const READS_PER_TURN = 256;

const LOCKED = /^SQLITE_(BUSY|LOCKED|PROTOCOL)/;
const UNAVAILABLE = /^SQLITE_(FULL|IOERR|CANTOPEN|READONLY|CORRUPT|NOTADB|NOMEM|PERM)/;

export function openLocalDriver(path: string, readOnly: boolean): Driver {
  if (path !== IN_MEMORY) prepareFile(path, readOnly);
  let connection: Connection | null = null;
  let closed = false;
  let reads = 0;
  let memoryReaders = 0;

  function connected(): Connection {
    if (closed) throw refusal("storage_unavailable", `The database ${path} is closed.`);
    connection ??= connect(path, readOnly);
    return connection;
  }

  function disconnect(): void {
    connection?.close();
    connection = null;
  }

  function readNow(statement: RawStatement): SqlResult {
    try {
      return connected().run(statement);
    } catch (error) {
      // The statement is left in progress and cannot be reset. It would pin every later read to one old snapshot.
      if (LOCKED.test(codeOf(error)) && path !== IN_MEMORY) disconnect();
      throw error;
    }
  }

  function writeNow(statements: readonly RawStatement[]): SqlResult[] {
    if (memoryReaders > 0) throw Object.assign(new Error("database is locked"), { code: "SQLITE_BUSY" });
    return connected().transact(statements);
  }

  async function read(statement: RawStatement): Promise<SqlResult> {
    if (++reads % READS_PER_TURN === 0) await nextTurn();
    return whenUnlocked(path, () => readNow(statement));
  }

  async function write(statements: readonly RawStatement[]): Promise<SqlResult[]> {
    const results = await whenUnlocked(path, () => writeNow(statements));
    await nextTurn();
    return results;
  }

  /** A database in memory can have no second connection, so writers wait instead. */
  async function readHoldingWriters<T>(work: (read: Read) => Promise<T>): Promise<T> {
    memoryReaders++;
    try {
      return await work(read);
    } finally {
      memoryReaders--;
    }
  }

  return {
    read,
    write,
    readConsistently: (work) => (path === IN_MEMORY ? readHoldingWriters(work) : readInOwnTransaction(path, work)),
    close(): void {
      closed = true;
      disconnect();
    },
  };
}

async function readInOwnTransaction<T>(path: string, work: (read: Read) => Promise<T>): Promise<T> {
  const reader = await whenUnlocked(path, () => connect(path, true));
  try {
    reader.run({ sql: "BEGIN", args: [] });
    return await work(async (statement) => {
      await nextTurn();
      return whenUnlocked(path, () => reader.run(statement));
    });
  } finally {
    reader.close();
  }
}

async function whenUnlocked<T>(path: string, attempt: () => T): Promise<T> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (let tries = 1; ; tries++) {
    try {
      return attempt();
    } catch (error) {
      const code = codeOf(error);
      if (UNAVAILABLE.test(code) || messageOf(error).startsWith("ConnectionFailed")) throw unusable(path, error);
      if (!LOCKED.test(code)) throw error;
      if (performance.now() >= deadline) {
        throw refusal(
          "storage_unavailable",
          `The database ${path} stayed locked by another program for ${LOCK_WAIT_MS / 1000} s.`,
          error,
        );
      }
    }
    await sleep(Math.random() * Math.min(2 ** tries, MAX_PAUSE_MS));
  }
}

/** SQLite gives its -wal and -shm files the mode of the database, so one private file makes all three private. */
function prepareFile(path: string, readOnly: boolean): void {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found?.isDirectory()) throw new Error("it is a folder, not a file");
    if (found) accessSync(path, readOnly ? constants.R_OK : constants.R_OK | constants.W_OK);
    else if (readOnly) throw refusal("not_found", `There is no database at ${path}.`);
    else {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      // Never opens a file that exists: closing it would drop the locks that this process holds on it.
      writeFileSync(path, "", { flag: "wx", mode: 0o600 });
    }
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw isRefusal(error) ? error : unusable(path, error);
  }
}

export const isCorrupt = (error: unknown): boolean => error instanceof Error && codeOf(error.cause).startsWith("SQLITE_CORRUPT");

function unusable(path: string, error: unknown): Error {
  const state = codeOf(error).startsWith("SQLITE_CORRUPT") ? "is damaged, and needs restoring from a backup" : "cannot be used";
  return refusal("storage_unavailable", `The database ${path} ${state}: ${messageOf(error)}.`, error);
}
