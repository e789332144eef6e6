import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { DatabaseSource } from "@/db/location";
import { readDatabase } from "@/db/open";
import { verifyDatabase } from "./database/verify-database";
import { asJsonLines, exportLines } from "./export/export";
import type { Checkpoint, ExportFilter, Trust, Verification } from "./signing/format";

export interface ExportJob {
  database: DatabaseSource;
  checkpoint: Checkpoint;
  filter?: ExportFilter;
}

export function verifyLog({ database, trust }: { database: DatabaseSource; trust: Trust }): Promise<Verification> {
  return readDatabase(database, (db) => verifyDatabase(db, trust));
}

export async function exportLog({ database, checkpoint, filter, file }: ExportJob & { file: string }): Promise<null> {
  await readDatabase(database, (db) => pipeline(asJsonLines(exportLines(db, checkpoint, filter)), createWriteStream(file)));
  return null;
}
