import { loadDecisionRecord } from "@/db/decision-record";
import { readHead } from "@/db/log";
import { loadShown } from "@/db/shown";
import { buildWorld } from "@/lib/core/account/build-world";
import { type Action, type ActionInput, symbolOf } from "@/lib/core/action";
import { type Actor, authorize } from "@/lib/core/actor";
import { dec } from "@/lib/core/decimal";
import { decisionIdFor } from "@/lib/core/decision-id";
import { parseInput } from "@/lib/core/errors";
import { value } from "@/lib/core/instruments/value";
import { type Decision, proposalSchema } from "@/lib/core/messages/decisions";
import { distinctSorted } from "@/lib/core/records";
import type { AccountState } from "@/lib/core/state/account-state";
import { type MissingReading, missingReadings, recentOnly, shownValuesOf, worldAsShown } from "@/lib/core/state/as-shown";
import { haltOf } from "@/lib/core/state/stops-on-entries";
import { contractOf, reducibleQty } from "@/lib/core/world/figures";
import { valuationPrice } from "@/lib/core/world/quotes";
import type { World } from "@/lib/core/world/world";
import type { Gate } from "../gate";
import { admitForExit, requireQuota } from "../quota";
import { observe, refuseUnknownSymbol } from "../reconcile/observe";
import { isExitLike } from "./exit-like";
import { evaluate, isFinal, propose } from "./propose";
import { requestForTerms } from "./request-for-terms";
import { recordSnapshot } from "./take-snapshot";

export interface ShownProposal {
  account: string;
  action: ActionInput;
  /** Derived from the terms when there is none. */
  requestId?: string;
  rationale?: string;
  /** Only a pre-check. */
  evaluate?: boolean;
}

/** With `missing`, nothing was judged or stored, and the request id is still free. */
export type ShownOutcome = Decision | { missing: MissingReading[] };

const requestSchema = proposalSchema
  .pick({ account: true, action: true, requestId: true, rationale: true })
  .partial({ requestId: true });

/** An exit needs no reading, and no reading would get an order past a halt or onto the mandate's list. */
function needsReadings(state: AccountState, world: World, action: Action): boolean {
  if (action.type !== "order" || haltOf(state) || !state.mandate.rules.symbols.includes(action.symbol)) return false;
  const { symbol, side, qty, notional = "0", limitPrice } = action;
  const reducible = reducibleQty(world, symbol, side);
  const price = valuationPrice(side, limitPrice, world.market.quotes[symbol]) ?? 0;
  return qty === undefined ? dec(notional).gt(value(contractOf(world, symbol), reducible, price)) : dec(qty).gt(reducible);
}

/** Records what the agent was shown as the snapshot that it saw, and gives its id. */
async function snapshotAsShown(
  gate: Gate,
  actor: Actor,
  state: AccountState,
  action: Action,
): Promise<string | MissingReading[]> {
  const { db } = gate.store;
  const agent = actor.name;
  const account = state.config.id;
  const symbol = symbolOf(action);
  const everShown = await loadShown(db, account, agent, symbol === null ? state.mandate.rules.symbols : [symbol]);
  const shown = recentOnly(everShown, state.mandate.rules, gate.now());
  const asked = symbol === null ? distinctSorted(Object.keys(shown.quotes)) : [symbol];
  const { observation } = await observe(gate, account, asked);

  return gate.transact(account, async (draft) => {
    if (isExitLike(draft.state, action)) await admitForExit(gate, actor, draft);
    else await requireQuota(gate, actor);
    draft.countAgainst(actor);
    const own = buildWorld(draft.state, observation, draft.now, asked);
    if (symbol !== null) {
      refuseUnknownSymbol(draft.state, observation, symbol, "action.symbol");
      const missing = missingReadings(everShown, symbol, draft.state.mandate.rules, draft.now);
      if (missing.length > 0 && needsReadings(draft.state, own, action)) return missing;
    }
    const readings = [...new Set(shownValuesOf(shown).map(({ seq }) => seq))];
    return recordSnapshot(draft, agent, worldAsShown(own, shown), { cutoffSeq: (await readHead(db)).seq, readings });
  });
}

/** The one path, for an agent that names no snapshot: the replies that it was shown stand for one. */
export async function proposeAsShown(gate: Gate, actor: Actor, request: ShownProposal): Promise<ShownOutcome> {
  authorize(actor, "propose", request.account);
  const { evaluate: onlyEvaluate = false, ...fields } = request;
  const { account, action, rationale, requestId: given } = parseInput(requestSchema, fields);
  const state = await gate.load(account);
  const requestId = given ?? (await requestForTerms(gate, state, actor.name, action));
  const proposal = { account, action, rationale, requestId };
  const verb = onlyEvaluate ? evaluate : propose;
  if (action.type !== "order" && action.type !== "no_trade") return verb(gate, actor, proposal);

  const earlier = onlyEvaluate ? null : await loadDecisionRecord(gate.store.db, decisionIdFor(account, requestId));
  if (earlier && isFinal(earlier)) return propose(gate, actor, proposal);

  const seen = await snapshotAsShown(gate, actor, state, action);
  return typeof seen === "string" ? verb(gate, actor, { ...proposal, snapshotId: seen }) : { missing: seen };
}
