import { beginLossCloses } from "../account/closing";
import type { Draft } from "../account/draft";
import { sameJson } from "../json-patch";
import { keysOfEither } from "../records";
import type { AccountState } from "../state/account-state";
import { type GroupStanding, type GroupState, latchesIn, standingOf } from "../state/group-state";
import { haltOf, isFullHalt } from "../state/stops-on-entries";
import type { LatchCode } from "../state/unexplained-cash";
import type { IsoTime } from "../time";

// A group's halt and latches are copied into each member's own log, where all that acts on an account finds them.

function changesFor(state: AccountState, groups: readonly GroupState[]): { group: string; standing: GroupStanding | null }[] {
  const { groups: noted = {} } = state;
  const current = Object.fromEntries(groups.map((group) => [group.name, standingOf(group)]));
  return keysOfEither(noted, current)
    .filter((group) => !sameJson(noted[group] ?? null, current[group] ?? null))
    .map((group) => ({ group, standing: current[group] ?? null }));
}

const hasHaltedHolds = (state: AccountState): boolean => isFullHalt(haltOf(state)?.level) && Object.keys(state.holds).length > 0;

export const isBehindGroups = (state: AccountState, groups: readonly GroupState[]): boolean =>
  changesFor(state, groups).length > 0 || hasHaltedHolds(state);

/** The group's latches that are more than unexplained cash, if a member that last noted `before` has yet to learn of that. */
function newCertainLatches(group: GroupState, before: GroupStanding | undefined, now: IsoTime): LatchCode[] {
  const standing = standingOf(group);
  if (standing.certainLossSeq === null || standing.certainLossSeq === before?.certainLossSeq) return [];
  const { dailyLoss, drawdown } = latchesIn(standing, now);
  const latched: LatchCode[] = [...(dailyLoss ? ["daily_loss" as const] : []), ...(drawdown ? ["drawdown" as const] : [])];
  const certain = latched.filter((code) => group.book.risk.overruns?.[code] === undefined);
  // A member that learns of a day's loss only after that day still closes. One that has joined since does not.
  const missedTheDay = before !== undefined && standing.dailyLossUntil !== null && !dailyLoss;
  return certain.length === 0 && missedTheDay ? ["daily_loss"] : certain;
}

export function noteGroups(draft: Draft, groups: readonly GroupState[]): void {
  for (const change of changesFor(draft.state, groups)) {
    const group = groups.find(({ name }) => name === change.group);
    const certain = group ? newCertainLatches(group, draft.state.groups?.[group.name], draft.now) : [];
    draft.emit("group.noted", change);
    beginLossCloses(draft, certain, change.group);
  }
}

/** A full halt ends every hold, in the name of whoever set it. */
export function endHaltedHolds(draft: Draft): void {
  if (!hasHaltedHolds(draft.state)) return;
  const by = haltOf(draft.state)?.by ?? null;
  for (const decisionId of Object.keys(draft.state.holds)) {
    draft.emit("hold.ended", { decisionId, status: "void", by, codes: ["halted"] });
  }
}
