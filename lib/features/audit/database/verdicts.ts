import { quoted } from "@/db/checks/findings";
import type { Database } from "@/db/database";
import { EVENT_COLUMNS, type EventRow, parseEvent } from "@/db/log";
import { recomputeJudging } from "@/db/recompute";
import type { LogEvent, Proposed } from "@/lib/core/events/events";
import type { Break } from "./breaks";

const VERDICTS_PER_PAGE = 200;
const PAGE = `SELECT ${EVENT_COLUMNS},
    (SELECT body FROM events first WHERE first.decision_id = events.decision_id AND first.type = 'decision.proposed'
      ORDER BY first.seq LIMIT 1) AS proposed
  FROM events WHERE seq > ? AND seq <= ? AND type = 'decision.judged' ORDER BY seq LIMIT ${VERDICTS_PER_PAGE}`;

/** A verdict of a policy version that this program lacks is a break too, or naming one would excuse any verdict. */
export async function checkVerdict(
  db: Database,
  proposed: Proposed | null,
  event: LogEvent<"decision.judged">,
): Promise<Break | null> {
  const broken = (why: string): Break => ({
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

export async function firstWrongVerdict(db: Database, headSeq: number): Promise<Break | null> {
  let after = 0;
  for (;;) {
    const rows = await db.all<EventRow & { proposed: string | null }>(PAGE, [after, headSeq]);
    if (rows.length === 0) return null;
    for (const row of rows) {
      const proposed = row.proposed === null ? null : (JSON.parse(row.proposed) as Proposed);
      const found = await checkVerdict(db, proposed, parseEvent(row) as LogEvent<"decision.judged">);
      if (found) return found;
      after = row.seq;
    }
  }
}
