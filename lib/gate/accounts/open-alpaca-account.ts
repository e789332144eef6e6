import { resolve } from "node:path";
import { z } from "zod";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { newAccountIdSchema } from "@/lib/core/names";
import type { Mandate } from "@/lib/core/rules";
import type { AccountConfig, BrokerConfig } from "@/lib/core/state/account-config";
import { ALPACA_ADAPTER } from "@/lib/venues/alpaca/credentials";
import { SEND_DEADLINE_MS } from "../execute/call-venue";
import type { Gate } from "../gate";
import { openAccount } from "./open-account";
import { warningsFor } from "./set-mandate";

export interface AlpacaAccountRequest {
  id: string;
  mandate: Mandate;
  broker: BrokerConfig;
}

const brokerIdSchema = z.string().regex(/^[A-Za-z0-9-]{1,64}$/, "expected Alpaca's account number or id");

/** Two accounts over one of the broker's would each spend its cash, and each cancel the other's stops. */
async function refuseSecondGate(gate: Gate, names: readonly string[]): Promise<void> {
  for (const id of await gate.store.accountIds()) {
    const { broker } = (await gate.load(id)).config;
    if (broker && names.includes(broker.accountId)) {
      throw refusal("already_exists", `The account ${id} already trades this Alpaca account.`);
    }
  }
}

/** Stores nothing until Alpaca has said that the keys belong to the account that was named. */
export async function openAlpacaAccount(
  gate: Gate,
  actor: Actor,
  { id, mandate, broker: { accountId, live, envFile } }: AlpacaAccountRequest,
): Promise<{ warnings: string[] }> {
  authorize(actor, "operate", parseInput(newAccountIdSchema, id, "account"));
  if (await gate.store.load(id)) throw refusal("already_exists", `account: ${id} already exists.`);
  const broker: BrokerConfig = {
    accountId: parseInput(brokerIdSchema, accountId, "--account-id"),
    live,
    ...(envFile ? { envFile: resolve(envFile) } : {}),
  };
  const config: AccountConfig = {
    id,
    adapter: ALPACA_ADAPTER,
    venue: ALPACA_ADAPTER,
    evidence: live ? "live" : "paper",
    currency: "USD",
    feeBps: "0",
    judgeOnly: false,
    notJudged: [],
    broker,
  };
  const theirs = await gate.venues(config)?.identify?.(AbortSignal.timeout(SEND_DEADLINE_MS));
  if (!theirs) throw refusal("state_unavailable", "This process cannot reach Alpaca.");
  await refuseSecondGate(gate, theirs.names);
  await openAccount(gate, actor, { config: { ...config, currency: theirs.currency }, mandate });
  return { warnings: await warningsFor(gate, id, mandate) };
}
