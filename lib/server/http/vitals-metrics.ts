import { Gauge, Registry } from "prom-client";
import type { Tally, Vitals } from "@/lib/features/overview/vitals";

const GAUGES: Record<keyof Tally, [name: string, help: string]> = {
  accounts: ["countersign_accounts", "Accounts."],
  halted: ["countersign_accounts_halted", "Accounts under a halt of any level."],
  latched: ["countersign_accounts_latched", "Accounts stopped by their daily loss or drawdown limit."],
  unreconciled: ["countersign_accounts_unreconciled", "Accounts whose ledger differs from their venue."],
  feedProblems: ["countersign_accounts_feed_problem", "Accounts with missing or stale data from their venue."],
  openOrders: ["countersign_orders_open", "Orders that are not final, outside ones included."],
  unknownOrders: ["countersign_orders_unknown", "Orders that the venue may or may not have."],
  holds: ["countersign_holds_waiting", "Orders that wait for an approval."],
};

/** These describe the database, so every server on it reports the same values. */
export function vitalsMetrics({ decisions, byEvidence }: Vitals): Registry {
  const registry = new Registry();
  const registers = [registry];
  for (const [field, [name, help]] of Object.entries(GAUGES)) {
    const gauge = new Gauge({ name, help, labelNames: ["evidence"], registers });
    for (const [evidence, tally] of Object.entries(byEvidence)) gauge.set({ evidence }, tally[field as keyof Tally]);
  }
  // Not a counter: a held order moves to another verdict once it is answered.
  const verdicts = new Gauge({
    name: "countersign_decisions",
    help: "Decisions, by their present verdict.",
    labelNames: ["evidence", "verdict"],
    registers,
  });
  for (const { evidence, verdict, n } of decisions) verdicts.set({ evidence, verdict }, n);
  return registry;
}
