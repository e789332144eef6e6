import { loadDecisionRecord } from "@/db/decision-record";
import type { Draft } from "@/lib/core/account/draft";
import { type LeftToClose, leftToClose } from "@/lib/core/closing/left-to-close";
import { forEachAtOnce } from "@/lib/core/concurrency";
import { decisionIdFor } from "@/lib/core/decision-id";
import type { Proposed } from "@/lib/core/events/events";
import { hashOf } from "@/lib/core/hash";
import { GATE_CLOSE_PREFIXES } from "@/lib/core/order";
import type { AccountState } from "@/lib/core/state/account-state";
import { haltOf, isClosing } from "@/lib/core/state/stops-on-entries";
import type { IsoTime } from "@/lib/core/time";
import type { Gate } from "../gate";
import { commitVerdict, type VenueWork } from "./commit-verdict";
import { judgeProposal, readPreSubmit } from "./judge-proposal";
import { doVenueWork } from "./submit";
import { THE_GATE } from "./the-gate";

const SYMBOLS_AT_ONCE = 8;

const closesDue = (state: AccountState, now: IsoTime): LeftToClose[] =>
  isClosing(state) ? leftToClose(state, now).filter(({ stage }) => stage === "due") : [];

function causeOf(state: AccountState): { prefix: string; rationale: string } {
  const [halt, loss] = [haltOf(state), state.lossCloses?.[0]];
  if (halt?.level === "flatten" || !loss) {
    return {
      prefix: GATE_CLOSE_PREFIXES.flatten,
      rationale: `${halt?.by} flattened ${halt?.group ? `the group ${halt.group}` : "the account"}.`,
    };
  }
  const limit = `The ${loss.code === "drawdown" ? "drawdown" : "daily loss"} limit${loss.group ? ` of the group ${loss.group}` : ""}`;
  return { prefix: GATE_CLOSE_PREFIXES.onLoss, rationale: `${limit} was passed, and the mandate's onLoss is close.` };
}

/** The time keeps it apart from an id that a restore has forgotten. One that an agent has taken is passed over. */
async function unusedRequestId(gate: Gate, { account, state, now }: Draft, prefix: string): Promise<string> {
  for (let attempt = 0; ; attempt++) {
    const requestId = `${prefix}${hashOf({ version: state.version, now, attempt }).slice(0, 12)}`;
    if (!(await loadDecisionRecord(gate.store.db, decisionIdFor(account, requestId)))) return requestId;
  }
}

/** Whether the close is due is asked again in the commit of its verdict, so no race, restart or resume lets a second one by. */
async function closeIfDue(gate: Gate, account: string, symbol: string): Promise<void> {
  const action = { type: "close", symbol } as const;
  const read = await readPreSubmit(gate, account, action, null);
  const work = await gate.transact(account, async (draft): Promise<VenueWork> => {
    const { config, closeTries } = draft.state;
    const due = closesDue(draft.state, draft.now).find((each) => each.symbol === symbol);
    if (!due) return null;
    const { prefix, rationale } = causeOf(draft.state);
    const requestId = await unusedRequestId(gate, draft, prefix);
    const decisionId = decisionIdFor(account, requestId);
    const { evidence } = config;
    const proposed: Proposed = { decisionId, kind: "proposal", requestId, agent: THE_GATE.name, evidence, action, rationale };
    const judged = await judgeProposal(gate, draft, proposed, read, { occasion: "proposal", byOperator: true });
    // Judging brings the account up to its groups, one of which may have been resumed since the read.
    if (!isClosing(draft.state)) return null;

    draft.emit("decision.proposed", proposed);
    const work = commitVerdict(draft, proposed, judged, read.observation);
    const status = !judged.plan ? "rejected" : config.judgeOnly ? "recorded" : "pending";
    const futile = due.obstacle === "market_closed" ? (closeTries?.[symbol]?.futile ?? 0) + 1 : 0;
    draft.emit("closing.tried", { symbol, close: decisionId, status, futile, ...(!judged.plan && { reason: judged.summary }) });
    return work;
  });
  await doVenueWork(gate, account, work);
}

/** Proposes each close that a flatten or `onLoss` now calls for. One symbol's failure does not hold up the others. */
export async function closeOut(gate: Gate, account: string): Promise<void> {
  const state = await gate.load(account);
  const due = closesDue(state, gate.now());
  // A process that cannot reach the venue would only keep one that can from trying.
  if (due.length === 0 || !(await gate.venues(state.config))) return;
  await forEachAtOnce(due, SYMBOLS_AT_ONCE, ({ symbol }) => closeIfDue(gate, account, symbol).catch(gate.onError));
}
