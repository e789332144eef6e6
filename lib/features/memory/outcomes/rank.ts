import type { RecallOrder } from "@/lib/core/messages/outcomes";
import type { Scored } from "./score";

/** At least one result in this many is a loss. */
const RESULTS_PER_LOSS = 5;

type Rankable = Pick<Scored, "score" | "loss">;

/** The best `limit`. Equal scores keep the order that they came in. */
export function rank<Each extends Rankable>(pool: readonly Each[], order: RecallOrder, limit: number): Each[] {
  const byScore = pool.toSorted((a, b) => b.score - a.score);
  const losses = byScore.filter(({ loss }) => loss);
  if (order === "losses_first") return [...losses, ...byScore.filter(({ loss }) => !loss)].slice(0, limit);

  // Weighting by outcome buries losses, so the best of them have seats kept.
  const seats = Math.min(limit, pool.length);
  const chosen = new Set(losses.slice(0, Math.ceil(seats / RESULTS_PER_LOSS)));
  for (const each of byScore) if (chosen.size < seats) chosen.add(each);
  return byScore.filter((each) => chosen.has(each));
}
