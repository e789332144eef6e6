import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Database } from "@/db/database";
import { openDatabase } from "@/db/open";
import { asJsonLines, exportLines } from "./export/export";
import type { Checkpoint, ExportFilter, Trust, Verification } from "./signing/format";
import { verifyDatabase } from "./database/verify-database";
import type { QuerySource } from "@/lib/server/workers/query-worker";

export interface ExportJob {
  database: QuerySource;
  checkpoint: Checkpoint;
  filter?: ExportFilter;
}

async function reading<Result>({ location, authToken }: QuerySource, work: (db: Database) => Promise<Result>): Promise<Result> {
  const db = await openDatabase(location, { readOnly: true, authToken });
  try {
    return await work(db);
  } finally {
    db.close();
  }
}

export function verifyLog({ database, trust }: { database: QuerySource; trust: Trust }): Promise<Verification> {
  return reading(database, (db) => verifyDatabase(db, trust));
}

export async function exportLog({ database, checkpoint, filter, file }: ExportJob & { file: string }): Promise<null> {
  await reading(database, (db) => pipeline(asJsonLines(exportLines(db, checkpoint, filter)), createWriteStream(file)));
  return null;
}
