import { loadDecisionRecord } from "@/db/decision-record";
import { moveOrder } from "@/lib/core/account/orders";
import { firstCloseIn, isRestWanted, recordUnfinishedClose, restsDue } from "@/lib/core/account/short-closes";
import type { Actor } from "@/lib/core/actor";
import { isRefusal } from "@/lib/core/errors";
import type { Decision, Proposal } from "@/lib/core/messages/decisions";
import type { Order } from "@/lib/core/order";
import type { AccountState } from "@/lib/core/state/account-state";
import { isClosing } from "@/lib/core/state/stops-on-entries";
import type { Gate } from "../gate";
import { THE_GATE } from "./the-gate";

type Propose = (gate: Gate, actor: Actor, proposal: Proposal) => Promise<Decision>;
type Outcome = "taken" | "needless" | "failed";

async function proposeRest(gate: Gate, account: string, { payload, requestId, rest }: Order, propose: Propose): Promise<Outcome> {
  if (!rest) return "needless";
  const action = { type: "close", symbol: payload.symbol, qty: rest.qty } as const;
  const rationale = `The order of the request ${requestId} ended with this much left to close.`;
  try {
    const { order, codes } = await propose(gate, THE_GATE, { account, requestId: rest.requestId, action, rationale });
    return order ? "taken" : codes.includes("no_position") ? "needless" : "failed";
  } catch (error) {
    if (isRefusal(error, "request_conflict")) return "failed";
    throw error;
  }
}

/** The rest of a close that the gate made for a flatten or `onLoss` is sold only while that lasts. */
async function isCalledOff(gate: Gate, state: AccountState, { rest }: Order): Promise<boolean> {
  const first = rest && firstCloseIn(rest.requestId);
  if (!first || isClosing(state)) return false;
  return (await loadDecisionRecord(gate.store.db, first))?.proposed.agent === THE_GATE.name;
}

/** Proposes what each market exit left unfilled. The request id is stored first, so a crash or a second process repeats nothing. */
export async function closeRests(gate: Gate, account: string, propose: Propose): Promise<void> {
  for (;;) {
    const state = await gate.load(account);
    const [due] = restsDue(state, gate.now());
    if (!due) return;
    const calledOff = await isCalledOff(gate, state, due);
    const outcome = !calledOff && isRestWanted(state, due) ? await proposeRest(gate, account, due, propose) : "needless";
    await gate.transact(account, (draft) => {
      const order = draft.state.orders[due.decisionId];
      if (order?.rest?.status !== "owed") return;
      const needless = calledOff
        ? "The gate had stopped closing positions."
        : "The rest was no longer there to close, or another exit had been sent.";
      const note = outcome === "needless" ? needless : undefined;
      moveOrder(
        draft,
        order,
        null,
        { rest: { ...order.rest, status: outcome === "taken" ? "taken" : "dropped" } },
        { cause: "rest", note },
      );
      if (outcome === "failed") recordUnfinishedClose(draft, order, order.rest.qty);
    });
  }
}
