import { dec, sum, text } from "../decimal";
import { sameJson } from "../json-patch";
import { unfilled } from "../order";
import type { Instrument } from "../venue-read";
import type { Draft } from "./draft";
import { qtyIn, SMALLEST_STEP } from "./ledger";
import { openOrdersOf } from "./orders";
import type { AccountState } from "./state";

type Instruments = Record<string, Instrument>;

function heldSymbols(state: AccountState, instruments: Instruments): string[] {
  return Object.entries(state.ledger.positions)
    .filter(([symbol, { qty }]) =>
      dec(qty)
        .abs()
        .gte(instruments[symbol]?.step ?? SMALLEST_STEP),
    )
    .map(([symbol]) => symbol)
    .sort();
}

/** Moves the holding entries toward the reconciled positions. It writes no exit, so it starts no cooldown. */
export function reconcileHoldings(draft: Draft, instruments: Instruments): void {
  const held = new Set(heldSymbols(draft.state, instruments));
  for (const [symbol, since] of Object.entries(draft.state.holdings)) {
    if (held.has(symbol)) continue;
    draft.emit("holding.pruned", { symbol, since });
    draft.emit("break.recorded", { kind: "ghost_entry", symbol, ours: since, theirs: qtyIn(draft.state.ledger, symbol) });
  }
  for (const symbol of held) {
    // Without the venue's step, what a close left over cannot be told from a position.
    if (symbol in draft.state.holdings || !instruments[symbol]) continue;
    draft.emit("holding.set", { symbol, since: draft.state.ledger.positions[symbol]?.openedAt ?? null });
  }
}

/** The quantity that a stop, or a market exit already on its way, would close. */
function coveredQty(state: AccountState, symbol: string): string {
  const stops = state.legs.filter((leg) => leg.symbol === symbol && leg.kind === "stopLoss").map((leg) => leg.qty);
  const exits = openOrdersOf(state).filter(
    ({ role, payload, status }) => role === "exit" && payload.symbol === symbol && !payload.limitPrice && status !== "unknown",
  );
  return text(sum([...stops, ...exits.map(unfilled)]));
}

/** Under `requireStop`, records one break for each stretch of time in which a position lacks its stop. */
export function checkProtection(draft: Draft, instruments: Instruments): void {
  const { state } = draft;
  const required = state.mandate.rules.requireStop && !state.config.judgeOnly;
  const unprotected = (required ? heldSymbols(state, instruments) : []).filter((symbol) => {
    const uncovered = dec(qtyIn(state.ledger, symbol)).abs().minus(coveredQty(state, symbol));
    return uncovered.gte(instruments[symbol]?.step ?? SMALLEST_STEP);
  });
  if (sameJson(unprotected, state.unprotected)) return;
  for (const symbol of unprotected.filter((each) => !state.unprotected.includes(each))) {
    draft.emit("break.recorded", {
      kind: "unprotected",
      symbol,
      ours: qtyIn(state.ledger, symbol),
      theirs: coveredQty(state, symbol),
    });
  }
  draft.emit("protection.changed", { unprotected });
}
