import { dec, floorToStep, max, text } from "@/lib/core/decimal";
import { type Agent, MOMENTUM, SWING } from "./cast";
import { decide, type Episode, enter, entry, later, look, lookAndDecide, reasonTo, roomiest, type Stage } from "./stage";

const LOW_CASH = 1000;
const DEPOSIT = "5000";

/** An ordinary look at one symbol: the agent enters it, leaves it, or waits. */
export const routine = (agent: Agent): Episode => ({ agent, decisions: 1, play: playRoutine });

async function playRoutine(stage: Stage, agent: Agent): Promise<void> {
  const { dice, market } = stage;
  const symbol = dice.pick(agent.mandate.symbols);
  await market.drift(symbol);
  const seen = await look(stage, agent);
  if (dice.chance(40)) await market.drift(symbol);
  // Spreads and fees would otherwise empty an account over a long demo.
  if (seen.cash !== null && dec(seen.cash).lt(LOW_CASH)) await stage.desk.paper.adjust(agent.account, { cash: DEPOSIT });

  if (dice.chance(agent === SWING ? 60 : 25)) {
    await decide(stage, agent, seen, { type: "no_trade", reason: "No setup." }, reasonTo(stage, agent, "wait", symbol));
  } else if (seen.positions[symbol]) {
    await decide(stage, agent, seen, { type: "close", symbol }, reasonTo(stage, agent, "exit", symbol));
  } else {
    const side = agent.mandate.allowShort && dice.chance(40) ? "sell" : "buy";
    await decide(
      stage,
      agent,
      seen,
      entry(stage, agent, symbol, dice.between(800, 2300), side),
      reasonTo(stage, agent, "enter", symbol),
    );
  }
}

export const nothingToDo: Episode = {
  agent: SWING,
  decisions: 1,
  play: (stage, agent) =>
    lookAndDecide(stage, agent, { type: "no_trade", reason: "No setup." }, reasonTo(stage, agent, "wait", "GLYPTA")),
};

export const fillWhileThinking: Episode = {
  agent: MOMENTUM,
  decisions: 2,
  async play(stage, agent) {
    const seen = await look(stage, agent);
    const symbol = roomiest(stage, agent, seen);
    const qty = max(dec(seen.capacity[symbol]?.buy ?? 0), dec(3));
    await stage.wait(2);
    await stage.desk.paper.fill(agent.account, {
      symbol,
      side: "buy",
      qty: text(floorToStep(qty.times("0.4"), 1)),
      price: stage.market.price(symbol),
    });
    const action = { ...entry(stage, agent, symbol, 0), qty: text(qty) };
    await decide(
      stage,
      agent,
      seen,
      action,
      `${reasonTo(stage, agent, "enter", symbol)} I am using all the capital that the snapshot shows.`,
    );
    await stage.market.drift(symbol);
    await later(stage, agent, 15);
    await lookAndDecide(stage, agent, { type: "close", symbol }, reasonTo(stage, agent, "exit", symbol));
  },
};

export const restingOrderCancelled: Episode = {
  agent: MOMENTUM,
  decisions: 2,
  async play(stage, agent) {
    const seen = await look(stage, agent);
    const symbol = roomiest(stage, agent, seen);
    const action = { ...entry(stage, agent, symbol, 1500), limitPrice: stage.market.price(symbol, -60) };
    const { requestId } = await decide(
      stage,
      agent,
      seen,
      action,
      `${symbol} has run ahead of its breakout level, so I am bidding for a retest.`,
    );
    await later(stage, agent, 20);
    await lookAndDecide(
      stage,
      agent,
      { type: "cancel", requestId },
      `${symbol} did not come back to the bid, and the setup has gone stale.`,
    );
  },
};

export const stopMoved: Episode = {
  agent: MOMENTUM,
  decisions: 3,
  async play(stage, agent) {
    const symbol = roomiest(stage, agent, await look(stage, agent));
    const { requestId } = await enter(stage, agent, symbol, 1800);
    await later(stage, agent, 10);
    await lookAndDecide(
      stage,
      agent,
      { type: "cancel", requestId, leg: "stopLoss" },
      `I am confident in ${symbol}, and noise could take the stop out.`,
    );
    await stage.market.jump(symbol, 45);
    await later(stage, agent, 10);
    const stopLoss = stage.market.price(symbol, -120);
    await lookAndDecide(
      stage,
      agent,
      { type: "set_stop", symbol, stopLoss },
      `${symbol} has moved my way, so I am raising the stop to ${stopLoss}.`,
    );
  },
};

export const priceRunsAway: Episode = {
  agent: MOMENTUM,
  decisions: 1,
  async play(stage, agent) {
    const seen = await look(stage, agent);
    const symbol = roomiest(stage, agent, seen);
    const action = entry(stage, agent, symbol, 2000);
    await stage.market.jump(symbol, 160);
    await decide(stage, agent, seen, action, reasonTo(stage, agent, "enter", symbol));
  },
};

export const outsideTheMandate: Episode = {
  agent: SWING,
  decisions: 1,
  play: (stage, agent) =>
    lookAndDecide(
      stage,
      agent,
      entry(stage, agent, "HALCYX", 1200),
      "HALCYX is not on my list, but it has the cleanest pullback of the day.",
    ),
};
