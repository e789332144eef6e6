const MAX_REPLAYS = 600;

interface Shrinkable<Step> {
  played: readonly { turn: Step }[];
  violation: { invariant: string } | null;
}

/** Takes out ever smaller stretches of steps, for as long as the same invariant still breaks. */
export async function withFewestSteps<Step, Run extends Shrinkable<Step>>(
  failing: Run,
  replay: (steps: Step[]) => Promise<Run>,
): Promise<Run> {
  let best = failing;
  let replays = 0;
  for (let size = Math.ceil(best.played.length / 2); size >= 1 && replays < MAX_REPLAYS; ) {
    const before = best.played.length;
    for (let end = before; end > 0 && replays++ < MAX_REPLAYS; end = Math.min(end - size, best.played.length)) {
      const run = await replay(best.played.filter((_, index) => index < end - size || index >= end).map(({ turn }) => turn));
      if (run.violation?.invariant === failing.violation?.invariant) best = run;
    }
    if (size > 1 || best.played.length === before) size = Math.floor(size / 2);
  }
  return best;
}
