import { randomBytes } from "node:crypto";
import type { Observation } from "@/lib/core/account/build-world";
import type { Action } from "@/lib/core/action";
import type { Actor } from "@/lib/core/actor";
import type { Decision } from "@/lib/core/messages/decisions";
import { isTemporary } from "@/lib/core/policy/health";
import type { AccountState } from "@/lib/core/state/account-state";
import { SECOND_MS } from "@/lib/core/time";
import { answerHold } from "@/lib/gate/decide/approve";
import { propose } from "@/lib/gate/decide/propose";
import { readDecision } from "@/lib/gate/decide/read-decision";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import type { Gate } from "@/lib/gate/gate";
import { observe } from "@/lib/gate/reconcile/observe";

/** In seconds. They grow, so that waiting does not use up a rate limit. Together they outlast the minute in which one comes back. */
export const WAITS = [1, 2, 4, 8, 15, 15, 20];

export interface Sight extends Observation {
  state: AccountState;
}

type IsShown = (sight: Sight) => boolean | Promise<boolean>;

/** The means by which a check trades: the gate's own, under request ids that say whose they are. */
export interface Trial {
  /** Each entry that was proposed, whatever came of it. */
  entries: readonly Decision[];
  /** An order that is held is approved, since the operator has asked for it. One that needs two people is left waiting. */
  sendOnce(action: Action): Promise<Decision>;
  /** Tries again while the gate abstains for a reason that passes. It throws once the check is interrupted. */
  send(action: Action): Promise<Decision>;
  latest(decision: Decision): Promise<Decision>;
  /** Reads the venue once. */
  look(isShown: IsShown): Promise<Sight & { shown: boolean }>;
  /** Reads the venue until it shows this, and gives the last read either way. It throws once the check is interrupted. */
  waitFor(isShown: IsShown): Promise<Sight & { shown: boolean }>;
}

/** Makes an attempt, and another after each wait until one is done. Gives the last one's result either way. */
export async function retry<Result>(
  { sleep }: Gate,
  { waits, signal }: { waits: readonly number[]; signal?: AbortSignal },
  attempt: () => Promise<Result>,
  isDone: (result: Result) => boolean,
): Promise<Result> {
  for (let tries = 0; ; tries++) {
    signal?.throwIfAborted();
    const [result, seconds] = [await attempt(), waits[tries]];
    if (isDone(result) || seconds === undefined) return result;
    // The gate's sleep takes no signal.
    for (let slept = 0; slept < seconds && !signal?.aborted; slept++) await sleep(SECOND_MS);
  }
}

export function startTrial(gate: Gate, actor: Actor, account: string, symbol: string, signal?: AbortSignal): Trial {
  const prefix = `venue-check-${randomBytes(4).toString("hex")}`;
  const entries: Decision[] = [];
  let sent = 0;

  async function sendOnce(action: Action): Promise<Decision> {
    const snapshotId = action.type === "order" ? (await takeSnapshot(gate, actor, { account, symbols: [symbol] })).id : undefined;
    const about = { strategy: "venue check", rationale: "An operator is checking that the venue behaves as the gate assumes." };
    const decision = await propose(gate, actor, { account, requestId: `${prefix}-${++sent}`, snapshotId, action, ...about });
    if (action.type === "order") entries.push(decision);
    if (decision.hold?.status !== "waiting" || decision.hold.approvalsNeeded === 2) return decision;
    return answerHold(gate, actor, decision.id, { fingerprint: decision.hold.fingerprint, approve: true });
  }

  async function look(isShown: IsShown): Promise<Sight & { shown: boolean }> {
    const { observation } = await observe(gate, account, [symbol]);
    await gate.afterPass(gate, account);
    const sight = { ...observation, state: await gate.load(account) };
    return { ...sight, shown: sight.read.book !== null && sight.read.portfolio !== null && (await isShown(sight)) };
  }

  return {
    entries,
    sendOnce,
    look,
    send: (action) =>
      retry(
        gate,
        { waits: WAITS.toReversed(), signal },
        () => sendOnce(action),
        ({ verdict, codes }) => verdict !== "abstained" || !codes.every(isTemporary),
      ),
    latest: ({ id }) => readDecision(gate, actor, id),
    waitFor: (isShown) =>
      retry(
        gate,
        { waits: WAITS, signal },
        () => look(isShown),
        ({ shown }) => shown,
      ),
  };
}
