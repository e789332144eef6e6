import { findEvents, readHead } from "@/db/log";
import { createDice } from "@/lib/core/dice";
import type { LogEvent } from "@/lib/core/events/events";
import { withFewestSteps } from "../model/fewest-steps";
import { improvise } from "./acts";
import { Checker, type Outcome } from "./checks/checker";
import type { Fund } from "./checks/fund";
import { endingOf } from "./ending";
import { call, type Opening, type Step, type Violation } from "./model/script";
import { drawOpening } from "./opening";
import { Stage } from "./stage";

export interface Played extends Outcome {
  turn: Step;
  logged: LogEvent[];
}

export interface GroupRun {
  opening: Opening;
  /** Up to the violation. */
  played: Played[];
  /** The calm and the closes that follow the last step. */
  ending: Played[];
  violation: Violation | null;
  reached: Record<string, number>;
  /** Of the log's last event, and so of the whole run. */
  hash: string;
}

type Steps = Iterator<Step, unknown, Outcome> | AsyncIterator<Step, unknown, Outcome>;

/** Plays the steps through two real gates, and stops at the first violation. */
export async function play(opening: Opening, stepsFor: (fund: Fund) => Steps, toTheEnd = true): Promise<GroupRun> {
  const checker = new Checker(opening);
  const { fund } = checker;
  const stage = await Stage.open(opening, checker);
  let { seq } = await readHead(stage.db);

  async function playAll(steps: Steps): Promise<Played[]> {
    const played: Played[] = [];
    while (fund.violations.length === 0) {
      const { done, value: turn } = await steps.next(played.at(-1) as Outcome);
      if (done || fund.violations.length > 0) break;
      checker.begin(turn);
      const outcome = await stage.play(turn);
      const logged = await findEvents(stage.db, { afterSeq: seq });
      seq += logged.length;
      checker.end(turn, outcome, logged);
      played.push({ turn, ...outcome, logged });
    }
    return played;
  }

  try {
    const groups = Object.entries(opening.groups).map(([name, terms]) => [call("group", { name, ...terms })]);
    await playAll([[call("sync")], ...groups].values());
    const played = await playAll(stepsFor(fund));
    const ending = toTheEnd ? await playAll(endingOf(stage, fund)[Symbol.asyncIterator]()) : [];
    const { violations, reached } = fund;
    return { opening, played, ending, violation: violations[0] ?? null, reached, hash: (await readHead(stage.db)).hash };
  } finally {
    stage.close();
  }
}

export function simulate(seed: number, steps: number): Promise<GroupRun> {
  const dice = createDice(seed);
  return play(drawOpening(dice), (fund) => {
    const endless = improvise(dice, fund);
    let drawn = 0;
    return { next: (outcome: Outcome) => (drawn++ < steps ? endless.next(outcome) : { done: true, value: null }) };
  });
}

export const shrink = (failing: GroupRun): Promise<GroupRun> =>
  withFewestSteps(failing, (kept: Step[]) => play(failing.opening, () => kept.values(), failing.ending.length > 0));
