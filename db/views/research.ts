import { canonicalJson } from "@/lib/core/hash";
import type { RawStatement } from "../drivers/driver";
import { researchRuns, researchSteps } from "../schema";
import { insert, update, type Values, type View } from "./view";

const move = (
  { runId, step }: { runId: string; step: number },
  columns: Partial<Values<typeof researchRuns>>,
): RawStatement[] => [insert(researchSteps, { runId, step }), update(researchRuns, { id: runId }, { step, ...columns })];

export const researchView: View = {
  name: "research",
  version: 1,
  tables: [researchRuns, researchSteps],
  projection: {
    "research.started": ({ seq, body }) => [
      insert(researchRuns, {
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
        startedAt: body.time,
      }),
    ],
    "research.progressed": ({ body }) => move(body, { done: body.done, total: body.total, trials: body.trials }),
    "research.holdout_opened": ({ seq, body }) => move(body, { holdoutSeq: seq }),
    "research.resumed": ({ body }) => move(body, { status: "running", summary: null, endedAt: null }),
    "research.ended": ({ body }) =>
      move(body, { status: body.status, summary: body.summary, result: body.result, endedAt: body.time }),
  },
};
