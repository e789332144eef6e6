import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Database } from "@/db/database";
import type { DatabaseSource } from "@/db/location";
import { openDatabase } from "@/db/open";
import { verifyDatabase } from "./database/verify-database";
import { asJsonLines, exportLines } from "./export/export";
import type { Checkpoint, ExportFilter, Trust, Verification } from "./signing/format";

export interface ExportJob {
  database: DatabaseSource;
  checkpoint: Checkpoint;
  filter?: ExportFilter;
}

async function reading<Result>(
  { location, authToken }: DatabaseSource,
  work: (db: Database) => Promise<Result>,
): Promise<Result> {
  const db = await openDatabase(location, { readOnly: true, authToken });
  try {
    return await work(db);
  } finally {
    db.close();
  }
}

export function verifyLog({ database, trust }: { database: DatabaseSource; trust: Trust }): Promise<Verification> {
  return reading(database, (db) => verifyDatabase(db, trust));
}

export async function exportLog({ database, checkpoint, filter, file }: ExportJob & { file: string }): Promise<null> {
  await reading(database, (db) => pipeline(asJsonLines(exportLines(db, checkpoint, filter)), createWriteStream(file)));
  return null;
}
