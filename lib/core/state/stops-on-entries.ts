import type { IsoTime } from "../time";
import { HALT_LEVELS, type HaltLevel } from "../world/world";
import { type AccountState, type Halt, type Latches, latchesOf } from "./account-state";
import { latchesIn } from "./group-state";

// The halts and latches that bind an account: its own, and those of its groups.

export const isStricter = (level: HaltLevel, than: HaltLevel | null | undefined): boolean =>
  HALT_LEVELS.indexOf(level) > (than ? HALT_LEVELS.indexOf(than) : -1);

/** A flatten is a full halt too. */
export const isFullHalt = (level: HaltLevel | null | undefined): boolean => !!level && isStricter(level, "pause");

/** The strictest. It names its group, unless it is the account's own. */
export function haltOf({ halt, groups = {} }: AccountState): (Halt & { group?: string }) | null {
  let strictest: ReturnType<typeof haltOf> = halt;
  for (const [group, standing] of Object.entries(groups)) {
    if (standing.halt && isStricter(standing.halt.level, strictest?.level)) strictest = { ...standing.halt, group };
  }
  return strictest;
}

export function groupLatchesOf({ groups = {} }: AccountState, now: IsoTime): Latches {
  const all = Object.values(groups).map((standing) => latchesIn(standing, now));
  return { dailyLoss: all.some(({ dailyLoss }) => dailyLoss), drawdown: all.some(({ drawdown }) => drawdown) };
}

export const isLatched = (state: AccountState, now: IsoTime): boolean =>
  [latchesOf(state, now), groupLatchesOf(state, now)].some(({ dailyLoss, drawdown }) => dailyLoss || drawdown);
