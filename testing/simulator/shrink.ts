import { play, type Run } from "./simulate";

const MAX_REPLAYS = 600;

/** Takes out ever smaller stretches of steps, for as long as the same invariant still breaks. */
export async function shrink(failing: Run): Promise<Run> {
  let best = failing;
  let replays = 0;
  for (let size = Math.ceil(best.played.length / 2); size >= 1 && replays < MAX_REPLAYS; ) {
    const before = best.played.length;
    for (let end = before; end > 0 && replays++ < MAX_REPLAYS; end = Math.min(end - size, best.played.length)) {
      const kept = best.played.filter((_, index) => index < end - size || index >= end).map(({ turn }) => turn);
      const run = await play(best.opening, () => kept, failing.ending.length > 0);
      if (run.violation?.invariant === failing.violation?.invariant) best = run;
    }
    if (size > 1 || best.played.length === before) size = Math.floor(size / 2);
  }
  return best;
}
