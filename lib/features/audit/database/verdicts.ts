import type { Database } from "@/db/database";
import { quoted } from "@/db/findings";
import { eventPages, findEvents } from "@/db/log";
import { recomputeJudging } from "@/db/recompute";
import type { LogEvent, Proposed } from "@/lib/core/events/events";
import type { AuditBreak } from "./breaks";

const VERDICTS_PER_PAGE = 200;

/** A verdict of a policy version that this program lacks is a break too, or naming one would excuse any verdict. */
export async function checkVerdict(
  db: Database,
  proposed: Proposed | null,
  event: LogEvent<"decision.judged">,
): Promise<AuditBreak | null> {
  const broken = (why: string): AuditBreak => ({
    seq: event.seq,
    kind: "verdict_differs",
    message: `Event ${event.seq}: the verdict on decision ${event.body.decisionId} ${why}`,
  });
  if (!proposed) return broken("has no proposal.");
  const { failure, differences } = await recomputeJudging(db, proposed, event);
  if (failure !== null) return broken(`cannot be recomputed. ${failure}`);
  const first = differences.find(({ path }) => path === "verdict") ?? differences[0];
  if (!first) return null;
  return broken(
    `does not follow from its inputs: ${first.path} is recorded as ${quoted(first.recorded)}, but policy gives ${quoted(first.recomputed)}.`,
  );
}

export async function firstWrongVerdict(db: Database, headSeq: number): Promise<AuditBreak | null> {
  for await (const verdicts of eventPages(db, { types: ["decision.judged"], afterSeq: 0, lastSeq: headSeq }, VERDICTS_PER_PAGE)) {
    const decisionIds = verdicts.map(({ body }) => body.decisionId);
    // Of two proposals with one id, the first is kept.
    const proposals = await findEvents(db, { decisionIds, types: ["decision.proposed"], newestFirst: true });
    const proposed = new Map(proposals.map(({ body }) => [body.decisionId, body]));
    for (const event of verdicts) {
      const found = await checkVerdict(db, proposed.get(event.body.decisionId) ?? null, event);
      if (found) return found;
    }
  }
  return null;
}
