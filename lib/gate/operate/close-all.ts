import { openOrdersOf } from "@/lib/core/account/orders";
import { positionsOnlyInView } from "@/lib/core/account/view-lag";
import type { Action } from "@/lib/core/action";
import { type Actor, authorize } from "@/lib/core/actor";
import { type ErrorData, errorData, isRefusal, parseInput } from "@/lib/core/errors";
import { type Decision, proposalSchema } from "@/lib/core/messages/decisions";
import { distinctSorted } from "@/lib/core/records";
import type { AccountState } from "@/lib/core/state/account-state";
import type { IsoTime } from "@/lib/core/time";
import type { VenueRead } from "@/lib/core/venue-read";
import { propose } from "../decide/propose";
import { requestForTerms } from "../decide/request-for-terms";
import type { Gate } from "../gate";
import { observe } from "../reconcile/observe";

interface BulkRequest {
  account: string;
  rationale?: string;
}

export interface BulkResult {
  /** A decision for each cancel or close, or the refusal that kept it from being judged. */
  outcomes: (Decision | { action: Action; error: ErrorData })[];
  /** False when the venue could not be read in full. Then an empty list does not mean that nothing is open. */
  complete: boolean;
}

const cancelOf = ({ requestId }: { requestId: string }): Action => ({ type: "cancel", requestId });

/** A position that the venue shows and the ledger does not is closed too. */
function closesFor(state: AccountState, read: VenueRead, now: IsoTime): Action[] {
  const { ledger, agreement } = state;
  const unexplained = agreement.status === "mismatch" ? agreement.excess : {};
  const symbols = Object.keys({ ...ledger.positions, ...unexplained, ...positionsOnlyInView(state, read, now) });
  return distinctSorted(symbols).map((symbol) => ({ type: "close", symbol }));
}

/** Each request id follows from its terms, so a repeat sends nothing twice. One refusal does not stop the rest. */
async function proposeEach(
  gate: Gate,
  actor: Actor,
  { account, rationale }: BulkRequest,
  choose: (state: AccountState, read: VenueRead, now: IsoTime) => Action[],
): Promise<BulkResult> {
  authorize(actor, "propose", account);
  const { observation } = await observe(gate, account);
  const state = await gate.load(account);
  const outcomes: BulkResult["outcomes"] = [];
  for (const action of choose(state, observation.read, gate.now())) {
    try {
      const requestId = await requestForTerms(gate, await gate.load(account), actor.name, action);
      outcomes.push(await propose(gate, actor, parseInput(proposalSchema, { account, requestId, action, rationale })));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      outcomes.push({ action, error: errorData(error) });
    }
  }
  return { outcomes, complete: state.feed.problems.every(({ symbol }) => symbol !== undefined) };
}

/** Cancels every open order that went through the gate. Protective legs stay. */
export function cancelAllOrders(gate: Gate, actor: Actor, request: BulkRequest): Promise<BulkResult> {
  return proposeEach(gate, actor, request, (state) => openOrdersOf(state).map(cancelOf));
}

/** Closes every position. With `cancelEntries`, open entries are cancelled first, so that none fills after its close. */
export async function closeAllPositions(
  gate: Gate,
  actor: Actor,
  request: BulkRequest & { cancelEntries?: boolean },
): Promise<BulkResult> {
  const entriesOf = (state: AccountState): Action[] =>
    openOrdersOf(state)
      .filter(({ role }) => role === "entry")
      .map(cancelOf);
  const cancels = request.cancelEntries ? (await proposeEach(gate, actor, request, entriesOf)).outcomes : [];
  const { outcomes, complete } = await proposeEach(gate, actor, request, closesFor);
  return { outcomes: [...cancels, ...outcomes], complete };
}
