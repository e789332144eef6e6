import { z } from "zod";
import { memberStatesOf } from "@/db/groups";
import { findEvents, readHeadSeq } from "@/db/log";
import { refusal } from "@/lib/core/errors";
import type { LogEvent } from "@/lib/core/events/events";
import type { AccountState } from "@/lib/core/state/account-state";
import { isClosingOnOwnLoss } from "@/lib/core/state/closing";
import type { GroupState } from "@/lib/core/state/group-state";
import type { HaltLevel } from "@/lib/core/world/world";
import type { Gate } from "./gate";

// Nobody weakens or lifts what they have not been shown. Call these inside the guarded commit of the change.

export const seenSchema = z
  .int()
  .min(0)
  .describe("The `seen` of the reply that you are acting on. A halt or latch that was set since is not weakened or lifted.");

/** A change of level leaves the latches alone, and a resume does not. */
type Change = "weaken" | "lift";

const SET: Record<HaltLevel, string> = { pause: "paused", full: "halted", flatten: "flattened" };

type HaltEvent = LogEvent<"halt.set" | "group.halted">;
const describeHalt = ({ body: { by, level, time } }: HaltEvent, whom: string): string => `${by} ${SET[level]} ${whom} at ${time}`;

function refuse(news: string | undefined): void {
  if (news) throw refusal("request_conflict", `${news}, after what you were shown. That stands. Look at it, then try again.`);
}

/** Such a number is from another log, or from before a restore, and would hide every newer halt. */
async function refuseUnknownSeen(gate: Gate, seen: number): Promise<void> {
  if (seen > (await readHeadSeq(gate.store.db)))
    throw refusal("invalid_input", "seen: the log has no such event. Read the halts again.");
}

export async function refuseNewerStop(gate: Gate, state: AccountState, seen: number | undefined, change: Change): Promise<void> {
  if (seen === undefined) return;
  await refuseUnknownSeen(gate, seen);
  const account = state.config.id;
  const types = ["halt.set", "limit.latched", "loss_close.began", "break.recorded"] as const;
  const events = await findEvents(gate.store.db, { account, afterSeq: seen, types, newestFirst: true });
  const news = events.flatMap((event) => {
    if (event.type === "halt.set") return state.halt ? describeHalt(event, account) : [];
    if (change === "weaken") return [];
    // A forced trade pauses an account, and under a halt it sets no second one.
    if (event.type === "break.recorded")
      return event.body.kind === "liquidation" && state.halt
        ? `The venue forced a trade in ${account} at ${event.body.time}`
        : [];
    const { code, time } = event.body;
    if (event.type === "limit.latched")
      return code === "drawdown" && state.drawdownLatched ? `${account} passed its drawdown limit at ${time}` : [];
    const isOwn = event.body.group === undefined && isClosingOnOwnLoss(state);
    return isOwn ? `The gate began to close ${account} for a loss limit at ${time}` : [];
  });
  refuse(news[0]);
}

export async function refuseNewerGroupStop(
  gate: Gate,
  group: GroupState,
  seen: number | undefined,
  change: Change,
): Promise<void> {
  if (seen === undefined) return;
  await refuseUnknownSeen(gate, seen);
  const { db } = gate.store;
  const { name, halt, drawdownLatched, certainLossSeq } = group;
  const types = ["group.halted", "group.latched"] as const;
  const events = await findEvents(db, { account: null, afterSeq: seen, types, newestFirst: true });
  const news = events.flatMap((event) => {
    if (event.body.group !== name) return [];
    if (event.type === "group.halted") return halt ? describeHalt(event, `the group ${name}`) : [];
    const isLifted = change === "lift" && drawdownLatched && event.body.code === "drawdown";
    return isLifted ? `The group ${name} passed its drawdown limit at ${event.body.time}` : [];
  });
  refuse(news[0]);

  // The day's latch outlasts a resume, but the closes that it set off would not.
  if (change === "weaken" || certainLossSeq === null || certainLossSeq <= seen) return;
  if (!(await memberStatesOf(db, name)).some(({ mandate }) => mandate.rules.onLoss === "close")) return;
  const [reading] = await findEvents(db, { seqs: [certainLossSeq] });
  refuse(`The gate began to close members of the group ${name} for its loss limit at ${reading?.body.time}`);
}
