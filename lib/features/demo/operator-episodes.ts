import type { Decision } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { msOf, SECOND_MS } from "@/lib/core/time";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import { answerHold } from "@/lib/gate/decide/approve";
import { resume } from "@/lib/gate/operate/halt";
import { type Agent, CRYPTO, MOMENTUM, SUPERVISED } from "./cast";
import { ADMIN, decide, type Episode, enter, entry, later, look, lookAndDecide, OPERATOR, reasonTo, type Stage } from "./stage";

function largeOrder(stage: Stage, agent: Agent): Promise<Decision> {
  const symbol = stage.dice.pick(agent.mandate.symbols);
  const action = entry(stage, agent, symbol, stage.dice.between(8500, 12_000));
  return lookAndDecide(
    stage,
    agent,
    action,
    `${reasonTo(stage, agent, "enter", symbol)} The gap is wide, so this is one large order.`,
  );
}

export const holdWaiting: Episode = { agent: SUPERVISED, decisions: 1, play: largeOrder };

const holdAnswered = (approve: boolean, note: string): Episode => ({
  agent: SUPERVISED,
  decisions: 1,
  recurs: "past",
  async play(stage, agent) {
    const { id, hold } = await largeOrder(stage, agent);
    await stage.wait(stage.dice.between(20, 90));
    if (hold) await answerHold(stage.desk.gate, OPERATOR, id, { fingerprint: hold.fingerprint, approve, note });
    await later(stage, agent, 1);
  },
});

export const holdApproved = holdAnswered(true, "In line with the target weights.");
export const holdDeclined = holdAnswered(false, "Too much at once. Build it over several days.");

export const holdExpired: Episode = {
  agent: SUPERVISED,
  decisions: 1,
  recurs: "never",
  async play(stage, agent) {
    const { at, hold } = await largeOrder(stage, agent);
    if (hold) await later(stage, agent, (msOf(hold.expiresAt) - msOf(at)) / SECOND_MS + 1);
  },
};

export async function resumeIfLatched({ desk }: Stage, { account }: Agent): Promise<void> {
  if ((await desk.store.load(account))?.drawdownLatched)
    await resume(desk.gate, OPERATOR, { account, note: "Reviewed the loss." });
}

export const lossLatch: Episode = {
  agent: CRYPTO,
  decisions: 3,
  recurs: "never",
  async play(stage, agent) {
    const symbol = "VANTOR/USD";
    await enter(stage, agent, symbol, 9800);
    await stage.market.jump(symbol, -1400);
    await later(stage, agent, 40);
    await lookAndDecide(
      stage,
      agent,
      entry(stage, agent, symbol, 6000),
      `${symbol} is even further from its mean now, so I am averaging down.`,
    );
    await stage.wait(20);
    await lookAndDecide(stage, agent, { type: "close", symbol }, "Entries are stopped after the loss, so I am going flat.");
    await later(stage, agent, 120);
    await resumeIfLatched(stage, agent);
    await stage.market.jump(symbol, 1100);
  },
};

export const mandateTightened: Episode = {
  agent: MOMENTUM,
  decisions: 1,
  recurs: "never",
  async play(stage, agent) {
    const seen = await look(stage, agent);
    await stage.wait(2);
    const mandate = mandateSchema.parse({ ...agent.mandate, maxPositionNotional: 12_000 });
    await setMandate(stage.desk.gate, ADMIN, {
      account: agent.account,
      mandate,
      note: "Smaller positions until the breakouts improve.",
    });
    await decide(stage, agent, seen, entry(stage, agent, "BRIVEX", 2000), reasonTo(stage, agent, "enter", "BRIVEX"));
  },
};
