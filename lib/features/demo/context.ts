import type { Action, ActionOf, Side } from "@/lib/core/action";
import type { Actor } from "@/lib/core/actor";
import { bpsOf, type DecimalText, dec, floorToStep, rounded, text } from "@/lib/core/decimal";
import { createDice, type Dice } from "@/lib/core/dice";
import type { Decision, Snapshot } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import type { Desk } from "@/lib/gate/desk";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import type { PaperExchange } from "@/lib/venues/paper";
import { AGENTS, type DemoAgent, LISTINGS, type Ticker } from "./agents";

export const DEMO_OPERATOR: Actor = { name: "operator-1", role: "operator", accounts: null };
export const DEMO_ADMIN: Actor = { name: "demo", role: "admin", accounts: null };

/** The simulated price feed. */
interface PriceFeed {
  /** The bid, or the price that many basis points from it, to the cent. */
  price(symbol: Ticker, offsetBps?: number): DecimalText;
  /** One random step, drawn back toward the symbol's base. */
  drift(symbol: Ticker): Promise<void>;
  jump(symbol: Ticker, bps: number): Promise<void>;
}

const SPREAD_BPS = 4;
const PULL_TO_BASE = 0.15;

async function openPriceFeed(paper: PaperExchange, dice: Dice): Promise<PriceFeed> {
  const fromBaseBps = new Map<Ticker, number>();

  function price(symbol: Ticker, offsetBps = 0): DecimalText {
    const base = dec(LISTINGS[symbol].base);
    const bid = base.plus(bpsOf(base, fromBaseBps.get(symbol) ?? 0));
    return rounded(bid.plus(bpsOf(bid, offsetBps)));
  }

  async function jump(symbol: Ticker, bps: number): Promise<void> {
    fromBaseBps.set(symbol, (fromBaseBps.get(symbol) ?? 0) + bps);
    await paper.setQuote({ symbol, bid: price(symbol), ask: price(symbol, SPREAD_BPS), step: LISTINGS[symbol].step });
  }

  function drift(symbol: Ticker): Promise<void> {
    const { moveBps } = LISTINGS[symbol];
    return jump(symbol, dice.between(-moveBps, moveBps) - Math.round((fromBaseBps.get(symbol) ?? 0) * PULL_TO_BASE));
  }

  for (const symbol of Object.keys(LISTINGS) as Ticker[]) await jump(symbol, 0);
  return { price, drift, jump };
}

/** What the scripts share. `wait` moves a virtual clock, or really waits. */
export interface DemoContext {
  desk: Desk;
  dice: Dice;
  market: PriceFeed;
  wait(seconds: number): Promise<void>;
  nextRequestId(agent: DemoAgent): string;
}

export async function setUpDemo(desk: Desk, seed: number, wait: DemoContext["wait"]): Promise<DemoContext> {
  const dice = createDice(seed);
  const market = await openPriceFeed(desk.paper, dice);
  for (const { account, cash, feeBps, mandate } of AGENTS) {
    await openAccount(desk, DEMO_ADMIN, {
      venue: "paper",
      id: account,
      cash,
      feeBps,
      mandate: mandateSchema.parse(mandate),
      evidence: "simulation",
    });
  }
  let requests = 0;
  return { desk, dice, market, wait, nextRequestId: ({ strategy }) => `${strategy}-${++requests}` };
}

export const actorOf = ({ name, account }: DemoAgent): Actor => ({ name, role: "agent", accounts: [account] });

export const look = ({ desk }: DemoContext, agent: DemoAgent, query?: string): Promise<Snapshot> =>
  takeSnapshot(desk.gate, actorOf(agent), { account: agent.account, query });

/** Lets some time pass, and then makes the background pass that a server would. */
export async function waitAndSync(demo: DemoContext, agent: DemoAgent, seconds: number): Promise<void> {
  await demo.wait(seconds);
  await syncAccount(demo.desk.gate, agent.account);
}

/** Thinks for a moment and proposes. It makes exactly one decision. */
export async function decide(
  demo: DemoContext,
  agent: DemoAgent,
  seen: Snapshot,
  action: Action,
  rationale: string,
  { requestId, usedMemory }: { requestId?: string; usedMemory?: string[] } = {},
): Promise<Decision> {
  await demo.wait(demo.dice.between(800, 3500) / 1000);
  const decision = await propose(demo.desk.gate, actorOf(agent), {
    account: agent.account,
    snapshotId: seen.id,
    requestId: requestId ?? demo.nextRequestId(agent),
    usedMemory,
    action,
    rationale,
    strategy: agent.strategy,
    model: {
      name: `scripted-${agent.strategy}`,
      prompt: `${seen.context}\n\nAnswer with one action and your reason, as JSON.`,
      response: JSON.stringify({ action, rationale }, null, 2),
      params: { scripted: true },
    },
  });
  // What the gate does after answering must not race the script, or one seed would give different demos.
  await demo.desk.gate.idle();
  return decision;
}

export const lookAndDecide = async (demo: DemoContext, agent: DemoAgent, action: Action, rationale: string): Promise<Decision> =>
  decide(demo, agent, await look(demo, agent), action, rationale);

export const reasonTo = ({ dice }: DemoContext, agent: DemoAgent, what: keyof DemoAgent["reasons"], symbol: Ticker): string =>
  `${symbol} ${dice.pick(agent.reasons[what])}`;

const STOP_BPS = 250;

/** An entry worth about `value`, with a stop if the agent's mandate asks for one. */
export function entry(
  { market }: DemoContext,
  agent: DemoAgent,
  symbol: Ticker,
  value: number,
  side: Side = "buy",
): ActionOf<"order"> & { qty: DecimalText } {
  const qty = text(floorToStep(dec(value).div(market.price(symbol)), LISTINGS[symbol].step));
  const stop = agent.mandate.requireStop ? { stopLoss: market.price(symbol, side === "buy" ? -STOP_BPS : STOP_BPS) } : {};
  return { type: "order", symbol, side, qty, ...stop };
}

export const enter = (demo: DemoContext, agent: DemoAgent, symbol: Ticker, value: number): Promise<Decision> =>
  lookAndDecide(demo, agent, entry(demo, agent, symbol, value), reasonTo(demo, agent, "enter", symbol));

/** The agent's symbol with the most room to buy. */
export function symbolWithMostRoom({ market }: DemoContext, agent: DemoAgent, { capacity }: Snapshot): Ticker {
  const room = (symbol: Ticker): number => Number(capacity[symbol]?.buy ?? 0) * Number(market.price(symbol));
  return agent.mandate.symbols.reduce((best, symbol) => (room(symbol) > room(best) ? symbol : best));
}

/** A short sequence of actions in one account. It leaves the venue in working order. */
export interface DemoScript {
  agent: DemoAgent;
  /** Exactly how many it makes, whatever the verdicts. */
  decisions: number;
  /** By default it can come again at any time. One that acts for an operator is kept out of real time, where that is the user. */
  recurs?: "past" | "never";
  play(demo: DemoContext, agent: DemoAgent): Promise<unknown>;
}
