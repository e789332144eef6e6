import { dec, floorToStep, text } from "@/lib/core/decimal";
import { clientOrderIdOf } from "@/lib/core/order";
import { DAY_MS, iso, msOf } from "@/lib/core/time";
import { setHolding } from "@/lib/gate/operate/set-holding";
import { CRYPTO, LISTINGS, MOMENTUM, SUPERVISED } from "./agents";
import { DEMO_ADMIN, type DemoScript } from "./context";

/** Just over the mandates' `settleGraceSeconds`. */
const PAST_GRACE_SECONDS = 31;

export const filledInParts: DemoScript = {
  agent: SUPERVISED,
  decisions: 1,
  async play(trader) {
    const { paper } = trader.desk;
    await paper.control(trader.account, { fills: "manual" });
    const { id, order } = await trader.enter("DYNORA", 2600);
    if (order) {
      const first = floorToStep(dec(order.qty).times("0.35"), 1);
      for (const qty of [first, dec(order.qty).minus(first)]) {
        await trader.wait(4);
        await paper.fill(trader.account, {
          clientOrderId: clientOrderIdOf(id),
          qty: text(qty),
          price: trader.market.price("DYNORA", 4),
        });
        await trader.waitAndSync(1);
      }
    }
    await paper.control(trader.account, { fills: "auto" });
  },
};

export const timeoutThenFound: DemoScript = {
  agent: CRYPTO,
  decisions: 2,
  async play(trader) {
    await trader.desk.paper.control(trader.account, { submit: "timeout_accepted", lookup: "down" });
    await trader.enter("QUILLO/USD", 1500);
    await trader.waitAndSync(6);
    await trader.enter("VANTOR/USD", 1200);
    await trader.desk.paper.control(trader.account, { lookup: "ok" });
    await trader.waitAndSync(6);
  },
};

export const timeoutNeverPlaced: DemoScript = {
  agent: MOMENTUM,
  decisions: 1,
  async play(trader) {
    const symbol = trader.symbolWithMostRoom(await trader.look());
    await trader.desk.paper.control(trader.account, { submit: "timeout_lost" });
    await trader.enter(symbol, 1400);
    await trader.waitAndSync(PAST_GRACE_SECONDS);
  },
};

export const staleFeed: DemoScript = {
  agent: CRYPTO,
  decisions: 4,
  async play(trader) {
    const symbol = "QUILLO/USD";
    await trader.desk.paper.setQuote({ symbol, frozen: true });
    await trader.wait(16);
    for (let attempt = 0; attempt < 4; attempt += 1) {
      await trader.enter(symbol, 1600);
      await trader.wait(5);
    }
    await trader.desk.paper.setQuote({ symbol, frozen: false });
  },
};

export const positionMismatch: DemoScript = {
  agent: CRYPTO,
  decisions: 1,
  recurs: "never",
  async play(trader) {
    const symbol = "VANTOR/USD";
    const { positions } = await trader.look();
    const withReward = dec(positions[symbol] ?? 0).plus(dec(LISTINGS[symbol].step).times(250));
    await trader.desk.paper.adjust(trader.account, { positions: { [symbol]: text(withReward) } });
    await trader.waitAndSync(3);
    await trader.enter(symbol, 1100);
    await trader.waitAndSync(PAST_GRACE_SECONDS);
  },
};

export const ghostEntry: DemoScript = {
  agent: MOMENTUM,
  decisions: 2,
  recurs: "never",
  async play(trader) {
    const before = await trader.look();
    const symbol = trader.agent.mandate.symbols.find((listed) => before.positions[listed]) ?? "CORLUX";
    await trader.decide(before, { type: "close", symbol }, trader.reasonTo("exit", symbol));
    await trader.waitAndSync(5);
    await setHolding(trader.desk.gate, DEMO_ADMIN, { account: trader.account, symbol, since: iso(msOf(before.cutoff) - DAY_MS) });
    await trader.waitAndSync(5);
    await trader.lookAndDecide(
      { type: "no_trade", reason: "Flat." },
      `My notes list ${symbol} as held, but the snapshot shows no position, so there is nothing to sell.`,
    );
  },
};
