import { readFile } from "node:fs/promises";
import type { DatabaseSource } from "@/db/location";
import { openDatabase } from "@/db/open";
import type { Actor } from "@/lib/core/actor";
import { messageOf } from "@/lib/core/errors";
import type { History, HistoryFill } from "@/lib/core/history/history";
import { type Question, questionOf } from "@/lib/features/tables";
import { deskOver } from "@/lib/gate/desk";
import { NO_MEMORY } from "@/lib/gate/memory";
import { type ImportResult, importHistory } from "./import-history";
import { readHistory } from "./read-history";
import type { UploadRequest } from "./upload-request";

const FILLS_SHOWN = 8;

interface ImportJob extends UploadRequest {
  path: string;
  actor: Actor;
  database: DatabaseSource;
  publicUrl: string;
}

/** What a file holds, and what importing it adds or added. */
export interface ImportSummary extends Pick<History, "currency" | "repeats" | "skipped"> {
  result: ImportResult;
  firstFills: HistoryFill[];
  lastFillAt: string | null;
}

export type UploadAnswer = { summary: ImportSummary } | { question: Question; message: string };

export async function importUpload(job: ImportJob): Promise<UploadAnswer> {
  let history: History;
  try {
    history = await readHistory(await readFile(job.path), job.fileName, job.options);
  } catch (error) {
    const question = questionOf(error);
    if (!question) throw error;
    return { question, message: messageOf(error) };
  }
  const desk = deskOver(await openDatabase(job.database.location, job.database), {
    memory: NO_MEMORY,
    clock: { nowMs: Date.now },
    publicUrl: () => job.publicUrl,
  });
  try {
    const result = await importHistory(desk.gate, job.actor, { account: job.account, history, dryRun: job.dryRun });
    const { currency, repeats, skipped, fills } = history;
    const firstFills = fills.slice(0, FILLS_SHOWN);
    return { summary: { result, currency, repeats, skipped, firstFills, lastFillAt: fills.at(-1)?.at ?? null } };
  } finally {
    await desk.close();
  }
}
