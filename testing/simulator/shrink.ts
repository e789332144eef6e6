import { withFewestSteps } from "./model/fewest-steps";
import type { Turn } from "./model/script";
import { play, type Run } from "./simulate";

export const shrink = (failing: Run): Promise<Run> =>
  withFewestSteps(failing, (kept: Turn[]) => play(failing.opening, () => kept, failing.ending.length > 0));
