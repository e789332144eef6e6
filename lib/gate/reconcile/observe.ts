import type { Observation } from "@/lib/core/account/build-world";
import type { Acceptance } from "@/lib/core/account/reconcile";
import { refusal } from "@/lib/core/errors";
import type { NewEvent } from "@/lib/core/events/events";
import type { AccountState } from "@/lib/core/state/account-state";
import { enforce } from "../execute/enforce";
import type { Gate, Reading } from "../gate";
import { readVenue } from "./read-venue";

/** Enough for every step of an exit, and the stop after it. */
const MAX_ROUNDS = 6;

const callsForMore = (event: NewEvent): boolean =>
  event.type === "instruction.given" || (event.type === "order.moved" && event.body.cause === "clearing");

/** Reads the venue, carries out what that calls for, and if the venue acted, reads the result. */
export async function readAndEnforce(
  gate: Gate,
  account: string,
  symbols: readonly string[],
  acceptance: Acceptance | null = null,
): Promise<Reading> {
  let reading = await readVenue(gate, account, symbols, acceptance);
  for (let round = 0; round < MAX_ROUNDS && (await enforce(gate, account)); round++) {
    const next = await readVenue(gate, account, symbols);
    reading = { observation: next.observation, events: [...reading.events, ...next.events] };
    if (!next.events.some(callsForMore)) break;
  }
  return reading;
}

/** Brings the account's state up to date with the venue, sharing the read with whoever else is waiting for one. */
export function observe(gate: Gate, account: string, symbols: readonly string[] = []): Promise<Reading> {
  return gate.reads.join(account, symbols, (all) => readAndEnforce(gate, account, all));
}

/** A symbol that neither the mandate nor the venue has heard of is a typo, not a decision. */
export function refuseUnknownSymbol(state: AccountState, { read }: Observation, symbol: string, field: string): void {
  const known = state.mandate.rules.symbols.includes(symbol) || symbol in state.ledger.positions || symbol in read.instruments;
  if (known || read.market === null) return;
  throw refusal("unknown_symbol", `${field}: "${symbol}" is not in the mandate, and the venue does not know it.`);
}
