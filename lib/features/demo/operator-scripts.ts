import type { Decision } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { msOf, SECOND_MS } from "@/lib/core/time";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import { answerHold } from "@/lib/gate/decide/approve";
import { resume } from "@/lib/gate/operate/halt";
import { CRYPTO, type DemoAgent, MOMENTUM, SUPERVISED } from "./agents";
import {
  DEMO_ADMIN,
  DEMO_OPERATOR,
  type DemoContext,
  type DemoScript,
  decide,
  enter,
  entry,
  look,
  lookAndDecide,
  reasonTo,
  waitAndSync,
} from "./context";

function largeOrder(demo: DemoContext, agent: DemoAgent): Promise<Decision> {
  const symbol = demo.dice.pick(agent.mandate.symbols);
  const action = entry(demo, agent, symbol, demo.dice.between(8500, 12_000));
  return lookAndDecide(
    demo,
    agent,
    action,
    `${reasonTo(demo, agent, "enter", symbol)} The gap is wide, so this is one large order.`,
  );
}

export const holdWaiting: DemoScript = { agent: SUPERVISED, decisions: 1, play: largeOrder };

const holdAnswered = (approve: boolean, note: string): DemoScript => ({
  agent: SUPERVISED,
  decisions: 1,
  recurs: "past",
  async play(demo, agent) {
    const { id, hold } = await largeOrder(demo, agent);
    await demo.wait(demo.dice.between(20, 90));
    if (hold) await answerHold(demo.desk.gate, DEMO_OPERATOR, id, { fingerprint: hold.fingerprint, approve, note });
    await waitAndSync(demo, agent, 1);
  },
});

export const holdApproved = holdAnswered(true, "In line with the target weights.");
export const holdDeclined = holdAnswered(false, "Too much at once. Build it over several days.");

export const holdExpired: DemoScript = {
  agent: SUPERVISED,
  decisions: 1,
  recurs: "never",
  async play(demo, agent) {
    const { at, hold } = await largeOrder(demo, agent);
    if (hold) await waitAndSync(demo, agent, (msOf(hold.expiresAt) - msOf(at)) / SECOND_MS + 1);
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
  async play(demo, agent) {
    const symbol = "VANTOR/USD";
    await enter(demo, agent, symbol, 9800);
    await demo.market.jump(symbol, -1400);
    await waitAndSync(demo, agent, 40);
    await lookAndDecide(
      demo,
      agent,
      entry(demo, agent, symbol, 6000),
      `${symbol} is even further from its mean now, so I am averaging down.`,
    );
    await demo.wait(20);
    await lookAndDecide(demo, agent, { type: "close", symbol }, "Entries are stopped after the loss, so I am going flat.");
    await waitAndSync(demo, agent, 120);
    await resumeIfLatched(demo, agent);
    await demo.market.jump(symbol, 1100);
  },
};

export const mandateTightened: DemoScript = {
  agent: MOMENTUM,
  decisions: 1,
  recurs: "never",
  async play(demo, agent) {
    const seen = await look(demo, agent);
    await demo.wait(2);
    const mandate = mandateSchema.parse({ ...agent.mandate, maxPositionNotional: 12_000 });
    await setMandate(demo.desk.gate, DEMO_ADMIN, {
      account: agent.account,
      mandate,
      note: "Smaller positions until the breakouts improve.",
    });
    await decide(demo, agent, seen, entry(demo, agent, "BRIVEX", 2000), reasonTo(demo, agent, "enter", "BRIVEX"));
  },
};
