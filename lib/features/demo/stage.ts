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
import { AGENTS, type Agent, LISTINGS, type Ticker } from "./cast";

export const OPERATOR: Actor = { name: "operator-1", role: "operator", accounts: null };
export const ADMIN: Actor = { name: "demo", role: "admin", accounts: null };

/** The simulated price feed. */
interface Market {
  /** The bid, or the price that many basis points from it, to the cent. */
  price(symbol: Ticker, offsetBps?: number): DecimalText;
  /** One random step, drawn back toward the symbol's base. */
  drift(symbol: Ticker): Promise<void>;
  jump(symbol: Ticker, bps: number): Promise<void>;
}

const SPREAD_BPS = 4;
const PULL_TO_BASE = 0.15;

async function openMarket(paper: PaperExchange, dice: Dice): Promise<Market> {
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
export interface Stage {
  desk: Desk;
  dice: Dice;
  market: Market;
  wait(seconds: number): Promise<void>;
  nextRequestId(agent: Agent): string;
}

export async function setStage(desk: Desk, seed: number, wait: Stage["wait"]): Promise<Stage> {
  const dice = createDice(seed);
  const market = await openMarket(desk.paper, dice);
  for (const { account, cash, feeBps, mandate } of AGENTS) {
    await openAccount(desk, ADMIN, {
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

export const actorOf = ({ name, account }: Agent): Actor => ({ name, role: "agent", accounts: [account] });

export const look = ({ desk }: Stage, agent: Agent, query?: string): Promise<Snapshot> =>
  takeSnapshot(desk.gate, actorOf(agent), { account: agent.account, query });

/** Lets some time pass, and then makes the background pass that a server would. */
export async function later(stage: Stage, agent: Agent, seconds: number): Promise<void> {
  await stage.wait(seconds);
  await syncAccount(stage.desk.gate, agent.account);
}

/** Thinks for a moment and proposes. It makes exactly one decision. */
export async function decide(
  stage: Stage,
  agent: Agent,
  seen: Snapshot,
  action: Action,
  rationale: string,
  { requestId, usedMemory }: { requestId?: string; usedMemory?: string[] } = {},
): Promise<Decision> {
  await stage.wait(stage.dice.between(800, 3500) / 1000);
  const decision = await propose(stage.desk.gate, actorOf(agent), {
    account: agent.account,
    snapshotId: seen.id,
    requestId: requestId ?? stage.nextRequestId(agent),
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
  await stage.desk.gate.idle();
  return decision;
}

export const lookAndDecide = async (stage: Stage, agent: Agent, action: Action, rationale: string): Promise<Decision> =>
  decide(stage, agent, await look(stage, agent), action, rationale);

export const reasonTo = ({ dice }: Stage, agent: Agent, what: keyof Agent["reasons"], symbol: Ticker): string =>
  `${symbol} ${dice.pick(agent.reasons[what])}`;

const STOP_BPS = 250;

/** An entry worth about `value`, with a stop if the agent's mandate asks for one. */
export function entry(
  { market }: Stage,
  agent: Agent,
  symbol: Ticker,
  value: number,
  side: Side = "buy",
): ActionOf<"order"> & { qty: DecimalText } {
  const qty = text(floorToStep(dec(value).div(market.price(symbol)), LISTINGS[symbol].step));
  const stop = agent.mandate.requireStop ? { stopLoss: market.price(symbol, side === "buy" ? -STOP_BPS : STOP_BPS) } : {};
  return { type: "order", symbol, side, qty, ...stop };
}

export const enter = (stage: Stage, agent: Agent, symbol: Ticker, value: number): Promise<Decision> =>
  lookAndDecide(stage, agent, entry(stage, agent, symbol, value), reasonTo(stage, agent, "enter", symbol));

/** The agent's symbol with the most room to buy. */
export function roomiest({ market }: Stage, agent: Agent, { capacity }: Snapshot): Ticker {
  const room = (symbol: Ticker): number => Number(capacity[symbol]?.buy ?? 0) * Number(market.price(symbol));
  return agent.mandate.symbols.reduce((best, symbol) => (room(symbol) > room(best) ? symbol : best));
}

/** A short story in one account. It leaves the venue in working order. */
export interface Episode {
  agent: Agent;
  /** Exactly how many it makes, whatever the verdicts. */
  decisions: number;
  /** By default it can come again at any time. One that acts for an operator is kept out of real time, where that is the user. */
  recurs?: "past" | "never";
  play(stage: Stage, agent: Agent): Promise<unknown>;
}
