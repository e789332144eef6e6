import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Database, Reader } from "@/db/database";
import { isRemote } from "@/db/location";
import { findEventRows } from "@/db/log";
import { openDatabase } from "@/db/open";
import { VIEW_TABLES } from "@/db/views/project";
import { checkContents } from "./contents";
import { Findings } from "./findings";
import { rebuildViews } from "./rebuild";
import { copyStoredRows, describeTable, type ViewTable } from "./view-table";

export interface Checked {
  events: number;
  contents: number;
  viewRows: number;
}

export interface Examination {
  /** Faults of the file, the log and the contents. With any, the rebuilt views are incomplete. */
  findings: Findings;
  checked: Checked;
  /** The last event that the stored and the rebuilt views cover. */
  headSeq: number;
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
  const tables = await Promise.all(VIEW_TABLES.map((name) => describeTable(scratch, name)));
  if (!isRemote(db.location)) await checkPages(db, findings);
  if (findings.count > 0) return { findings, checked, headSeq: 0, scratch, tables };

  // Only the views change, so only they are read in one transaction: a long one would keep the server's WAL growing.
  const headSeq = await db.readConsistently(async (reader) => {
    const [head] = await findEventRows(reader, { newestFirst: true, limit: 1 });
    for (const table of tables) checked.viewRows += await copyStoredRows(reader, scratch, table);
    return head?.seq ?? 0;
  });
  checked.contents = await checkContents(db, findings);
  checked.events = await rebuildViews(db, scratch, headSeq, findings);
  return { findings, checked, headSeq, scratch, tables };
}

async function checkPages(db: Reader, findings: Findings): Promise<void> {
  for (const { integrity_check: result } of await db.all<{ integrity_check: string }>("PRAGMA integrity_check")) {
    if (result !== "ok") findings.add({ kind: "file", message: `The file is damaged: ${result}.` });
  }
}
