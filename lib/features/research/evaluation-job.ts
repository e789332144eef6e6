import type { DatabaseSource } from "@/db/location";
import { openDatabase } from "@/db/open";
import type { Actor } from "@/lib/core/actor";
import type { OnProgress } from "@/lib/features/jobs";
import type { EvaluationOptions, EvaluationReport } from "./evaluation/report";
import { runEvaluation } from "./evaluation/run";

interface EvaluationJob {
  options: EvaluationOptions;
  actor: Actor;
  /** Where a decision is looked up. It is only read. */
  database: DatabaseSource;
}

export async function evaluationJob(
  { options, actor, database }: EvaluationJob,
  onProgress: OnProgress,
): Promise<EvaluationReport> {
  const db = await openDatabase(database.location, { readOnly: true, authToken: database.authToken });
  try {
    return await runEvaluation(options, { env: process.env, db, actor, onProgress });
  } finally {
    db.close();
  }
}
