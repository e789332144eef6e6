import { dec, floorToStep, max, text } from "@/lib/core/decimal";
import { type DemoAgent, MOMENTUM, SWING } from "./agents";
import {
  type DemoContext,
  type DemoScript,
  decide,
  enter,
  entry,
  look,
  lookAndDecide,
  reasonTo,
  symbolWithMostRoom,
  waitAndSync,
} from "./context";

const LOW_CASH = 1000;
const DEPOSIT = "5000";

/** An ordinary look at one symbol: the agent enters it, leaves it, or waits. */
export const routine = (agent: DemoAgent): DemoScript => ({ agent, decisions: 1, play: playRoutine });

async function playRoutine(demo: DemoContext, agent: DemoAgent): Promise<void> {
  const { dice, market } = demo;
  const symbol = dice.pick(agent.mandate.symbols);
  await market.drift(symbol);
  const seen = await look(demo, agent);
  if (dice.chance(40)) await market.drift(symbol);
  // Spreads and fees would otherwise empty an account over a long demo.
  if (seen.cash !== null && dec(seen.cash).lt(LOW_CASH)) await demo.desk.paper.adjust(agent.account, { cash: DEPOSIT });

  if (dice.chance(agent === SWING ? 60 : 25)) {
    await decide(demo, agent, seen, { type: "no_trade", reason: "No setup." }, reasonTo(demo, agent, "wait", symbol));
  } else if (seen.positions[symbol]) {
    await decide(demo, agent, seen, { type: "close", symbol }, reasonTo(demo, agent, "exit", symbol));
  } else {
    const side = agent.mandate.allowShort && dice.chance(40) ? "sell" : "buy";
    await decide(
      demo,
      agent,
      seen,
      entry(demo, agent, symbol, dice.between(800, 2300), side),
      reasonTo(demo, agent, "enter", symbol),
    );
  }
}

export const nothingToDo: DemoScript = {
  agent: SWING,
  decisions: 1,
  play: (demo, agent) =>
    lookAndDecide(demo, agent, { type: "no_trade", reason: "No setup." }, reasonTo(demo, agent, "wait", "GLYPTA")),
};

export const fillWhileThinking: DemoScript = {
  agent: MOMENTUM,
  decisions: 2,
  async play(demo, agent) {
    const seen = await look(demo, agent);
    const symbol = symbolWithMostRoom(demo, agent, seen);
    const qty = max(dec(seen.capacity[symbol]?.buy ?? 0), dec(3));
    await demo.wait(2);
    await demo.desk.paper.fill(agent.account, {
      symbol,
      side: "buy",
      qty: text(floorToStep(qty.times("0.4"), 1)),
      price: demo.market.price(symbol),
    });
    const action = { ...entry(demo, agent, symbol, 0), qty: text(qty) };
    await decide(
      demo,
      agent,
      seen,
      action,
      `${reasonTo(demo, agent, "enter", symbol)} I am using all the capital that the snapshot shows.`,
    );
    await demo.market.drift(symbol);
    await waitAndSync(demo, agent, 15);
    await lookAndDecide(demo, agent, { type: "close", symbol }, reasonTo(demo, agent, "exit", symbol));
  },
};

export const restingOrderCancelled: DemoScript = {
  agent: MOMENTUM,
  decisions: 2,
  async play(demo, agent) {
    const seen = await look(demo, agent);
    const symbol = symbolWithMostRoom(demo, agent, seen);
    const action = { ...entry(demo, agent, symbol, 1500), limitPrice: demo.market.price(symbol, -60) };
    const { requestId } = await decide(
      demo,
      agent,
      seen,
      action,
      `${symbol} has run ahead of its breakout level, so I am bidding for a retest.`,
    );
    await waitAndSync(demo, agent, 20);
    await lookAndDecide(
      demo,
      agent,
      { type: "cancel", requestId },
      `${symbol} did not come back to the bid, and the setup has gone stale.`,
    );
  },
};

export const stopMoved: DemoScript = {
  agent: MOMENTUM,
  decisions: 3,
  async play(demo, agent) {
    const symbol = symbolWithMostRoom(demo, agent, await look(demo, agent));
    const { requestId } = await enter(demo, agent, symbol, 1800);
    await waitAndSync(demo, agent, 10);
    await lookAndDecide(
      demo,
      agent,
      { type: "cancel", requestId, leg: "stopLoss" },
      `I am confident in ${symbol}, and noise could take the stop out.`,
    );
    await demo.market.jump(symbol, 45);
    await waitAndSync(demo, agent, 10);
    const stopLoss = demo.market.price(symbol, -120);
    await lookAndDecide(
      demo,
      agent,
      { type: "set_stop", symbol, stopLoss },
      `${symbol} has moved my way, so I am raising the stop to ${stopLoss}.`,
    );
  },
};

export const priceRunsAway: DemoScript = {
  agent: MOMENTUM,
  decisions: 1,
  async play(demo, agent) {
    const seen = await look(demo, agent);
    const symbol = symbolWithMostRoom(demo, agent, seen);
    const action = entry(demo, agent, symbol, 2000);
    await demo.market.jump(symbol, 160);
    await decide(demo, agent, seen, action, reasonTo(demo, agent, "enter", symbol));
  },
};

export const outsideTheMandate: DemoScript = {
  agent: SWING,
  decisions: 1,
  play: (demo, agent) =>
    lookAndDecide(
      demo,
      agent,
      entry(demo, agent, "HALCYX", 1200),
      "HALCYX is not on my list, but it has the cleanest pullback of the day.",
    ),
};
