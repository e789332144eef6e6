import { dec, floorToStep, text } from "@/lib/core/decimal";
import { clientOrderIdOf } from "@/lib/core/order";
import { DAY_MS, iso, msOf } from "@/lib/core/time";
import { setHolding } from "@/lib/gate/operate/set-holding";
import { CRYPTO, LISTINGS, MOMENTUM, SUPERVISED } from "./agents";
import {
  DEMO_ADMIN,
  type DemoScript,
  decide,
  enter,
  look,
  lookAndDecide,
  reasonTo,
  symbolWithMostRoom,
  waitAndSync,
} from "./context";

/** Just over the mandates' `settleGraceSeconds`. */
const PAST_GRACE_SECONDS = 31;

export const filledInParts: DemoScript = {
  agent: SUPERVISED,
  decisions: 1,
  async play(demo, agent) {
    const { paper } = demo.desk;
    await paper.control(agent.account, { fills: "manual" });
    const { id, order } = await enter(demo, agent, "DYNORA", 2600);
    if (order) {
      const first = floorToStep(dec(order.qty).times("0.35"), 1);
      for (const qty of [first, dec(order.qty).minus(first)]) {
        await demo.wait(4);
        await paper.fill(agent.account, {
          clientOrderId: clientOrderIdOf(id),
          qty: text(qty),
          price: demo.market.price("DYNORA", 4),
        });
        await waitAndSync(demo, agent, 1);
      }
    }
    await paper.control(agent.account, { fills: "auto" });
  },
};

export const timeoutThenFound: DemoScript = {
  agent: CRYPTO,
  decisions: 2,
  async play(demo, agent) {
    await demo.desk.paper.control(agent.account, { submit: "timeout_accepted", lookup: "down" });
    await enter(demo, agent, "QUILLO/USD", 1500);
    await waitAndSync(demo, agent, 6);
    await enter(demo, agent, "VANTOR/USD", 1200);
    await demo.desk.paper.control(agent.account, { lookup: "ok" });
    await waitAndSync(demo, agent, 6);
  },
};

export const timeoutNeverPlaced: DemoScript = {
  agent: MOMENTUM,
  decisions: 1,
  async play(demo, agent) {
    const symbol = symbolWithMostRoom(demo, agent, await look(demo, agent));
    await demo.desk.paper.control(agent.account, { submit: "timeout_lost" });
    await enter(demo, agent, symbol, 1400);
    await waitAndSync(demo, agent, PAST_GRACE_SECONDS);
  },
};

export const staleFeed: DemoScript = {
  agent: CRYPTO,
  decisions: 4,
  async play(demo, agent) {
    const symbol = "QUILLO/USD";
    await demo.desk.paper.setQuote({ symbol, frozen: true });
    await demo.wait(16);
    for (let attempt = 0; attempt < 4; attempt += 1) {
      await enter(demo, agent, symbol, 1600);
      await demo.wait(5);
    }
    await demo.desk.paper.setQuote({ symbol, frozen: false });
  },
};

export const positionMismatch: DemoScript = {
  agent: CRYPTO,
  decisions: 1,
  recurs: "never",
  async play(demo, agent) {
    const symbol = "VANTOR/USD";
    const { positions } = await look(demo, agent);
    const withReward = dec(positions[symbol] ?? 0).plus(dec(LISTINGS[symbol].step).times(250));
    await demo.desk.paper.adjust(agent.account, { positions: { [symbol]: text(withReward) } });
    await waitAndSync(demo, agent, 3);
    await enter(demo, agent, symbol, 1100);
    await waitAndSync(demo, agent, PAST_GRACE_SECONDS);
  },
};

export const ghostEntry: DemoScript = {
  agent: MOMENTUM,
  decisions: 2,
  recurs: "never",
  async play(demo, agent) {
    const before = await look(demo, agent);
    const symbol = agent.mandate.symbols.find((listed) => before.positions[listed]) ?? "CORLUX";
    await decide(demo, agent, before, { type: "close", symbol }, reasonTo(demo, agent, "exit", symbol));
    await waitAndSync(demo, agent, 5);
    await setHolding(demo.desk.gate, DEMO_ADMIN, { account: agent.account, symbol, since: iso(msOf(before.cutoff) - DAY_MS) });
    await waitAndSync(demo, agent, 5);
    await lookAndDecide(
      demo,
      agent,
      { type: "no_trade", reason: "Flat." },
      `My notes list ${symbol} as held, but the snapshot shows no position, so there is nothing to sell.`,
    );
  },
};
