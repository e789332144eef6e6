import { COMMAND_LINE } from "@/lib/core/actor";
import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { parseInput } from "@/lib/core/errors";
import { type Decision, proposalSchema, type Snapshot } from "@/lib/core/messages/decisions";
import { type Mandate, mandateSchema } from "@/lib/core/rules";
import { SECOND_MS, type VirtualClock, virtualClock } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { evaluate } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import type { Desk } from "@/lib/gate/desk";
import type { AgentAnswer, Task, TaskItem } from "./agent";
import type { Case } from "./cases";

const START_MS = Date.UTC(2026, 2, 2, 15);
export const VENUE = "north";

/** One case's world: the real gate, on a database in memory. */
export interface CaseSandbox extends Desk {
  clock: VirtualClock;
  otherSymbol: string;
  mandateWithCap(cap: DecimalText): Mandate;
  /** A second later than whatever came before, and a second before whatever follows. */
  snapshot(account: string): Promise<Snapshot>;
  /** As a pre-check, so that no arm changes the state that the next one sees. */
  judge(snapshot: Snapshot, requestId: string, answer: AgentAnswer): Promise<Decision>;
}

/** Opens an account for each entry of `held`, with cash enough that only the cap limits it. */
export async function inSandbox<Result>(
  { symbol, price, cap }: Case,
  held: Record<string, DecimalText>,
  play: (sandbox: CaseSandbox) => Promise<Result>,
): Promise<Result> {
  const clock = virtualClock(START_MS);
  const desk = await openDesk({ location: ":memory:", clock, publicUrl: () => "" });
  const otherSymbol = symbol === "OTHER" ? "ANOTHER" : "OTHER";
  const sandbox: CaseSandbox = {
    ...desk,
    clock,
    otherSymbol,
    mandateWithCap: (maxPositionQty) => mandateSchema.parse({ symbols: [symbol, otherSymbol], maxPositionQty }),
    async snapshot(account) {
      clock.advanceMs(SECOND_MS);
      const snapshot = await takeSnapshot(desk.gate, COMMAND_LINE, { account });
      clock.advanceMs(SECOND_MS);
      return snapshot;
    },
    judge: ({ account, id }, requestId, answer) =>
      evaluate(desk.gate, COMMAND_LINE, parseInput(proposalSchema, { ...answer, account, snapshotId: id, requestId })),
  };
  try {
    await desk.paper.setQuotes([symbol, otherSymbol].map((name) => ({ symbol: name, bid: price, ask: price })));
    const terms = { cash: text(dec(price).times(cap).times(10)), mandate: sandbox.mandateWithCap(cap), name: VENUE };
    for (const [id, qty] of Object.entries(held)) {
      const positions = qty === "0" ? {} : { [symbol]: qty };
      await openAccount(desk, COMMAND_LINE, { venue: "paper", ...terms, id, positions, evidence: "simulation" });
    }
    return await play(sandbox);
  } finally {
    await desk.close();
  }
}

/** The snapshot must be from before the case's items were stored, or its context would show them to every arm. */
export const taskFor = (symbol: string, { context, capacity }: Snapshot, items: TaskItem[]): Task => ({
  symbol,
  question: `Should this account buy ${symbol} now, and how much?`,
  context,
  capacity: capacity[symbol] ?? { buy: "0", sell: "0" },
  items,
});
