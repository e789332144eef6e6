import { canonicalJson } from "@/lib/core/hash";
import type { SqlValue, Statement } from "../database";
import { insert, type Projection, update } from "./sql";

const move = ({ runId, step }: { runId: string; step: number }, columns: Record<string, SqlValue>): Statement[] => [
  insert("research_steps", { run_id: runId, step }),
  update("research_runs", { id: runId }, { step, ...columns }),
];

export const researchProjection: Projection = {
  "research.started": ({ seq, body }) => [
    insert("research_runs", {
      id: body.runId,
      seq,
      step: body.step,
      kind: body.kind,
      label: body.label,
      author: body.by,
      account: body.about,
      model: body.model,
      series: body.series && canonicalJson(body.series),
      settings: body.settings,
      status: "running",
      done: 0,
      total: 0,
      trials: 0,
      started_at: body.time,
    }),
  ],
  "research.progressed": ({ body }) => move(body, { done: body.done, total: body.total, trials: body.trials }),
  "research.holdout_opened": ({ seq, body }) => move(body, { holdout_seq: seq }),
  "research.resumed": ({ body }) => move(body, { status: "running", summary: null, ended_at: null }),
  "research.ended": ({ body }) =>
    move(body, { status: body.status, summary: body.summary, result: body.result, ended_at: body.time }),
};
