import { dec, floorToStep, text } from "@/lib/core/decimal";
import { clientOrderIdOf } from "@/lib/core/order";
import { DAY_MS, iso, msOf } from "@/lib/core/time";
import { setHolding } from "@/lib/gate/operate/set-holding";
import { CRYPTO, LISTINGS, MOMENTUM, SUPERVISED } from "./cast";
import { ADMIN, decide, type Episode, enter, later, look, lookAndDecide, reasonTo, roomiest } from "./stage";

/** Just over the mandates' `settleGraceSeconds`. */
const PAST_GRACE_SECONDS = 31;

export const filledInParts: Episode = {
  agent: SUPERVISED,
  decisions: 1,
  async play(stage, agent) {
    const { paper } = stage.desk;
    await paper.control(agent.account, { fills: "manual" });
    const { id, order } = await enter(stage, agent, "DYNORA", 2600);
    if (order) {
      const first = floorToStep(dec(order.qty).times("0.35"), 1);
      for (const qty of [first, dec(order.qty).minus(first)]) {
        await stage.wait(4);
        await paper.fill(agent.account, {
          clientOrderId: clientOrderIdOf(id),
          qty: text(qty),
          price: stage.market.price("DYNORA", 4),
        });
        await later(stage, agent, 1);
      }
    }
    await paper.control(agent.account, { fills: "auto" });
  },
};

export const timeoutThenFound: Episode = {
  agent: CRYPTO,
  decisions: 2,
  async play(stage, agent) {
    await stage.desk.paper.control(agent.account, { submit: "timeout_accepted", lookup: "down" });
    await enter(stage, agent, "QUILLO/USD", 1500);
    await later(stage, agent, 6);
    await enter(stage, agent, "VANTOR/USD", 1200);
    await stage.desk.paper.control(agent.account, { lookup: "ok" });
    await later(stage, agent, 6);
  },
};

export const timeoutNeverPlaced: Episode = {
  agent: MOMENTUM,
  decisions: 1,
  async play(stage, agent) {
    const symbol = roomiest(stage, agent, await look(stage, agent));
    await stage.desk.paper.control(agent.account, { submit: "timeout_lost" });
    await enter(stage, agent, symbol, 1400);
    await later(stage, agent, PAST_GRACE_SECONDS);
  },
};

export const staleFeed: Episode = {
  agent: CRYPTO,
  decisions: 4,
  async play(stage, agent) {
    const symbol = "QUILLO/USD";
    await stage.desk.paper.setQuote({ symbol, frozen: true });
    await stage.wait(16);
    for (let attempt = 0; attempt < 4; attempt += 1) {
      await enter(stage, agent, symbol, 1600);
      await stage.wait(5);
    }
    await stage.desk.paper.setQuote({ symbol, frozen: false });
  },
};

export const positionMismatch: Episode = {
  agent: CRYPTO,
  decisions: 1,
  recurs: "never",
  async play(stage, agent) {
    const symbol = "VANTOR/USD";
    const { positions } = await look(stage, agent);
    const withReward = dec(positions[symbol] ?? 0).plus(dec(LISTINGS[symbol].step).times(250));
    await stage.desk.paper.adjust(agent.account, { positions: { [symbol]: text(withReward) } });
    await later(stage, agent, 3);
    await enter(stage, agent, symbol, 1100);
    await later(stage, agent, PAST_GRACE_SECONDS);
  },
};

export const ghostEntry: Episode = {
  agent: MOMENTUM,
  decisions: 2,
  recurs: "never",
  async play(stage, agent) {
    const before = await look(stage, agent);
    const symbol = agent.mandate.symbols.find((listed) => before.positions[listed]) ?? "CORLUX";
    await decide(stage, agent, before, { type: "close", symbol }, reasonTo(stage, agent, "exit", symbol));
    await later(stage, agent, 5);
    await setHolding(stage.desk.gate, ADMIN, { account: agent.account, symbol, since: iso(msOf(before.cutoff) - DAY_MS) });
    await later(stage, agent, 5);
    await lookAndDecide(
      stage,
      agent,
      { type: "no_trade", reason: "Flat." },
      `My notes list ${symbol} as held, but the snapshot shows no position, so there is nothing to sell.`,
    );
  },
};
