import type { Decision } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { msOf, SECOND_MS } from "@/lib/core/time";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import { answerHold } from "@/lib/gate/decide/approve";
import { resume } from "@/lib/gate/operate/halt";
import { CRYPTO, type DemoAgent, MOMENTUM, SUPERVISED } from "./agents";
import { DEMO_ADMIN, DEMO_OPERATOR, type DemoContext, type DemoScript, type DemoTrader } from "./context";

function largeOrder(trader: DemoTrader): Promise<Decision> {
  const symbol = trader.dice.pick(trader.agent.mandate.symbols);
  const action = trader.entry(symbol, trader.dice.between(8500, 12_000));
  return trader.lookAndDecide(action, `${trader.reasonTo("enter", symbol)} The gap is wide, so this is one large order.`);
}

export const holdWaiting: DemoScript = { agent: SUPERVISED, decisions: 1, play: largeOrder };

const holdAnswered = (approve: boolean, note: string): DemoScript => ({
  agent: SUPERVISED,
  decisions: 1,
  recurs: "past",
  async play(trader) {
    const { id, hold } = await largeOrder(trader);
    await trader.wait(trader.dice.between(20, 90));
    if (hold) await answerHold(trader.desk.gate, DEMO_OPERATOR, id, { fingerprint: hold.fingerprint, approve, note });
    await trader.waitAndSync(1);
  },
});

export const holdApproved = holdAnswered(true, "In line with the target weights.");
export const holdDeclined = holdAnswered(false, "Too much at once. Build it over several days.");

export const holdExpired: DemoScript = {
  agent: SUPERVISED,
  decisions: 1,
  recurs: "never",
  async play(trader) {
    const { at, hold } = await largeOrder(trader);
    if (hold) await trader.waitAndSync((msOf(hold.expiresAt) - msOf(at)) / SECOND_MS + 1);
  },
};

export async function resumeIfLatched({ desk }: DemoContext, { account }: DemoAgent): Promise<void> {
  if ((await desk.store.load(account))?.drawdownLatched)
    await resume(desk.gate, DEMO_OPERATOR, { account, note: "Reviewed the loss." });
}

export const lossLatch: DemoScript = {
  agent: CRYPTO,
  decisions: 3,
  recurs: "never",
  async play(trader) {
    const symbol = "VANTOR/USD";
    await trader.enter(symbol, 9800);
    await trader.market.jump(symbol, -1400);
    await trader.waitAndSync(40);
    await trader.lookAndDecide(
      trader.entry(symbol, 6000),
      `${symbol} is even further from its mean now, so I am averaging down.`,
    );
    await trader.wait(20);
    await trader.lookAndDecide({ type: "close", symbol }, "Entries are stopped after the loss, so I am going flat.");
    await trader.waitAndSync(120);
    await resumeIfLatched(trader, trader.agent);
    await trader.market.jump(symbol, 1100);
  },
};

export const mandateTightened: DemoScript = {
  agent: MOMENTUM,
  decisions: 1,
  recurs: "never",
  async play(trader) {
    const seen = await trader.look();
    await trader.wait(2);
    const mandate = mandateSchema.parse({ ...trader.agent.mandate, maxPositionNotional: 12_000 });
    await setMandate(trader.desk.gate, DEMO_ADMIN, {
      account: trader.account,
      mandate,
      note: "Smaller positions until the breakouts improve.",
    });
    await trader.decide(seen, trader.entry("BRIVEX", 2000), trader.reasonTo("enter", "BRIVEX"));
  },
};
