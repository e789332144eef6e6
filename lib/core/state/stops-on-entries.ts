import type { IsoTime } from "../time";
import { HALT_LEVELS, type HaltLevel } from "../world/world";
import { type AccountState, type Halt, type Latches, latchesOf } from "./account-state";
import { lossCloseOf } from "./closing";
import { type GroupStanding, latchesIn } from "./group-state";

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

/** Whether the gate is to close every position, for a flatten or for `onLoss`. A replay is a record, and is never touched. */
export const isClosing = (state: AccountState): boolean =>
  state.config.evidence !== "replay" && (state.lossCloses !== undefined || haltOf(state)?.level === "flatten");

/** One group's latches, as they bind this member. A day's latch outlasts its day while `onLoss` is still closing for it. */
export function latchesFromGroup(state: AccountState, group: string, standing: GroupStanding, now: IsoTime): Latches {
  const { dailyLoss, drawdown } = latchesIn(standing, now);
  return { dailyLoss: dailyLoss || lossCloseOf(state, "daily_loss", group) !== undefined, drawdown };
}

export function groupLatchesOf(state: AccountState, now: IsoTime): Latches {
  const all = Object.entries(state.groups ?? {}).map(([group, standing]) => latchesFromGroup(state, group, standing, now));
  return { dailyLoss: all.some(({ dailyLoss }) => dailyLoss), drawdown: all.some(({ drawdown }) => drawdown) };
}

export const isLatched = (state: AccountState, now: IsoTime): boolean =>
  [latchesOf(state, now), groupLatchesOf(state, now)].some(({ dailyLoss, drawdown }) => dailyLoss || drawdown);
