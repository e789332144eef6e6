import type { Draft } from "../account/draft";
import { sameJson } from "../json-patch";
import { keysOfEither } from "../records";
import type { AccountState } from "../state/account-state";
import { type GroupStanding, type GroupState, standingOf } from "../state/group-state";
import { haltOf, isFullHalt } from "../state/stops-on-entries";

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

export function noteGroups(draft: Draft, groups: readonly GroupState[]): void {
  for (const change of changesFor(draft.state, groups)) draft.emit("group.noted", change);
}

/** A full halt ends every hold, in the name of whoever set it. */
export function endHaltedHolds(draft: Draft): void {
  if (!hasHaltedHolds(draft.state)) return;
  const by = haltOf(draft.state)?.by ?? null;
  for (const decisionId of Object.keys(draft.state.holds)) {
    draft.emit("hold.ended", { decisionId, status: "void", by, codes: ["halted"] });
  }
}
