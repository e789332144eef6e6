import { memberStatesOf, requireWholeGroup } from "@/db/groups";
import type { Actor } from "@/lib/core/actor";
import { forEachAtOnce } from "@/lib/core/concurrency";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { withPeakReset } from "@/lib/core/groups/reading";
import { isStricter } from "@/lib/core/state/stops-on-entries";
import type { HaltLevel } from "@/lib/core/world/world";
import type { Gate } from "../gate";
import { refuseNewerGroupStop } from "../newer-stops";
import { observeAlone } from "../reconcile/observe";
import { isCertainLoss, MEMBERS_AT_ONCE, takeGroupReading, tellMembers } from "../reconcile/review-groups";

interface GroupScope {
  group: string;
  note?: string;
  seen?: number;
}

/** Stores a group's halt, which binds every member from that commit on, and gives the members. */
export async function haltGroup(
  gate: Gate,
  actor: Actor,
  { group: name, level, note, seen, keepsStricter }: GroupScope & { level: HaltLevel; keepsStricter?: boolean },
): Promise<string[]> {
  const members = await gate.store.transactGroup(name, async (events) => {
    const { group, members } = await requireWholeGroup(gate.store.db, actor, "operate", name);
    const weakens = !!group.halt && isStricter(group.halt.level, level);
    if (group.halt?.level === level || (weakens && keepsStricter)) return members;
    if (weakens) await refuseNewerGroupStop(gate, group, seen, "weaken");
    events.push(newEvent("group.halted", gate.now(), { group: name, level, by: actor.name, note }));
    return members;
  });
  await tellMembers(gate, members);
  return members;
}

/** Lifts the group's halt and drawdown latch, and gives the members. Their own halts and the group's daily latch stay. */
export async function resumeGroup(gate: Gate, actor: Actor, { group: name, note, seen }: GroupScope): Promise<string[]> {
  const { db } = gate.store;
  const before = await requireWholeGroup(db, actor, "operate", name);
  if (before.group.drawdownLatched) await forEachAtOnce(before.members, MEMBERS_AT_ONCE, (id) => observeAlone(gate, id));
  const { members, beginsClosing } = await gate.store.transactGroup(name, async (events) => {
    const { group, members } = await requireWholeGroup(db, actor, "operate", name);
    if (!group.halt && !group.drawdownLatched && group.certainLossSeq === null) return { members, beginsClosing: false };
    await refuseNewerGroupStop(gate, group, seen, "lift");
    const states = group.drawdownLatched ? await memberStatesOf(db, name) : null;
    const reading = states && (await takeGroupReading(gate, group, states));
    events.push(...(reading?.events ?? []));
    // To resume in the same commit would end the closing before anyone had heard of its loss.
    const isNewLoss = events.some(isCertainLoss);
    if (isNewLoss && states?.some(({ mandate }) => mandate.rules.onLoss === "close")) return { members, beginsClosing: true };
    const book = reading ? { book: withPeakReset(reading.book) } : {};
    events.push(newEvent("group.resumed", gate.now(), { group: name, by: actor.name, note, ...book }));
    return { members, beginsClosing: false };
  });
  await tellMembers(gate, members);
  if (beginsClosing) {
    const news = `The group ${name} has just passed a loss limit, and the gate is closing members' positions.`;
    throw refusal("request_conflict", `${news} Look at it, then resume again.`);
  }
  return members;
}
