import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getTableName } from "drizzle-orm";
import { walkChain } from "@/db/chain";
import { type Database, isConflict, type Reader } from "@/db/database";
import { isCorrupt } from "@/db/drivers/local";
import { Findings } from "@/db/findings";
import { isRemote } from "@/db/location";
import { readHeadSeq } from "@/db/log";
import { openDatabase } from "@/db/open";
import { replayOnAccount } from "@/db/rebuild";
import { accounts } from "@/db/schema";
import { projectEvent, VIEW_TABLES } from "@/db/views";
import { accountRow } from "@/db/views/accounts";
import { isRefusal, messageOf } from "@/lib/core/errors";
import type { LogEvent } from "@/lib/core/events/events";
import type { AccountState } from "@/lib/core/state/account-state";
import { checkContents, checkNamedContentsExist } from "./contents";
import { type CopiedPage, copyByPage, keepRebuiltPage } from "./page-copies";
import { copyStoredRows, describeTable, type ViewTable } from "./view-table";

export interface CheckedCounts {
  events: number;
  contents: number;
  viewRows: number;
}

export interface Examination {
  /** Faults of the file, the log and the contents. With any, the rebuilt views are incomplete. */
  findings: Findings;
  checked: CheckedCounts;
  /** The last event that was checked. */
  headSeq: number;
  /** The last event that every view covers. It is earlier if a database server's log grew while they were read. */
  viewsSeq: number;
  /** Holds each view twice: as stored, and as rebuilt. */
  scratch: Database;
  tables: ViewTable[];
}

/** Checks the log and rebuilds the views in a temporary database, which lasts as long as `use`. */
export async function examine<T>(db: Database, use: (examination: Examination) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "countersign-doctor-"));
  try {
    const scratch = await openDatabase(join(folder, "scratch.db"));
    try {
      await scratch.all("PRAGMA synchronous = OFF");
      return await use(await fillScratch(db, scratch));
    } finally {
      scratch.close();
    }
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function fillScratch(db: Database, scratch: Database): Promise<Examination> {
  const findings = new Findings();
  const checked = { events: 0, contents: 0, viewRows: 0 };
  let tables = await Promise.all(VIEW_TABLES.map((name) => describeTable(scratch, name)));
  if (!isRemote(db.location)) await checkPages(db, findings);
  if (findings.count > 0) return { findings, checked, headSeq: 0, viewsSeq: 0, scratch, tables };

  let pages: CopiedPage[] = [];
  let headSeq: number;
  if (isRemote(db.location)) {
    tables = tables.map((table) => ({ ...table, rebuiltIn: `rebuilt_${table.name}` }));
    pages = await copyByPage(db, scratch, tables);
    checked.viewRows = pages.reduce((sum, { rows }) => sum + rows, 0);
    headSeq = pages.at(-1)?.headSeq ?? 0;
  } else {
    // Only the views change, so only they are read in one transaction: a long one would keep the server's WAL growing.
    headSeq = await db.readConsistently(async (reader) => {
      for (const table of tables) checked.viewRows += await copyStoredRows(reader, scratch, table);
      return readHeadSeq(reader);
    });
  }
  checked.contents = await checkContents(db, findings);
  checked.events = await rebuildViews(db, scratch, headSeq, pages, findings);
  return { findings, checked, headSeq, viewsSeq: pages[0]?.headSeq ?? headSeq, scratch, tables };
}

async function checkPages(db: Reader, findings: Findings): Promise<void> {
  const results = await db.all<{ integrity_check: string }>("PRAGMA integrity_check").catch((error: unknown) => {
    // Some damage stops the check itself.
    if (!isCorrupt(error)) throw error;
    return [{ integrity_check: "its pages cannot be read through" }];
  });
  for (const { integrity_check: result } of results) {
    if (result !== "ok") findings.add({ kind: "file", message: `The file is damaged: ${result}.` });
  }
}

/**
 * Checks the log up to `headSeq` and fills the scratch database's views from it. The rebuilding stops at the first
 * finding, since views of a damaged log would prove nothing. It pauses at the head of each of `pages`. Returns the number of events.
 */
async function rebuildViews(
  db: Database,
  scratch: Database,
  headSeq: number,
  pages: readonly CopiedPage[],
  findings: Findings,
): Promise<number> {
  const states = new Map<string, AccountState>();
  const storeStates = (): Promise<void> => scratch.commit([...states.values()].map(accountRow));
  let [count, nextPage] = [0, 0];
  for await (const events of walkChain(db, headSeq, findings)) {
    count += events.length;
    if (findings.count === 0) await checkNamedContentsExist(db, events, findings);
    let replayedSeq = Number.MIN_SAFE_INTEGER;
    const replayTo = async (lastSeq: number): Promise<void> => {
      const next = events.filter(({ seq }) => seq > replayedSeq && seq <= lastSeq);
      if (findings.count === 0 && next.length > 0) await replay(db, scratch, next, states, findings);
      replayedSeq = lastSeq;
    };
    for (let page = pages[nextPage]; page && page.headSeq <= (events.at(-1)?.seq ?? 0); page = pages[++nextPage]) {
      await replayTo(page.headSeq);
      if (page.table.name === getTableName(accounts)) await storeStates();
      await keepRebuiltPage(scratch, page);
    }
    await replayTo(headSeq);
  }
  await storeStates();
  return count;
}

async function replay(
  db: Database,
  scratch: Database,
  events: readonly LogEvent[],
  states: Map<string, AccountState>,
  findings: Findings,
): Promise<void> {
  let seq = 0;
  try {
    for (const event of events) {
      seq = event.seq;
      await replayOnAccount(db, states, event);
    }
    await scratch.commit(events.flatMap(projectEvent));
  } catch (error) {
    if (isRefusal(error, "storage_unavailable")) throw error;
    const place = isConflict(error) ? `Events ${events[0]?.seq} to ${seq}` : `Event ${seq}`;
    findings.add({ kind: "log", fault: "unreadable", seq, message: `${place}: cannot be replayed (${messageOf(error)}).` });
  }
}
