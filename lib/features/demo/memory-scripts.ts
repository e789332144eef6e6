import type { Claim, Remember } from "@/lib/core/messages/memory";
import { iso, SECOND_MS } from "@/lib/core/time";
import { deliverClaims, remember } from "@/lib/features/memory";
import { CRYPTO, MOMENTUM, SUPERVISED, SWING } from "./agents";
import { DEMO_OPERATOR, type DemoScript } from "./context";

const FIRST_LESSON = {
  id: "fenwyk-pullbacks",
  kind: "lesson",
  account: SWING.account,
  symbol: "FENWYK",
  source: "weekly-review",
  text: "FENWYK pullbacks have tended to end on the first day, so early entries did better than patient ones.",
} satisfies Remember;

const REVISED_LESSON = {
  ...FIRST_LESSON,
  id: "fenwyk-pullbacks-revised",
  supersedes: FIRST_LESSON.id,
  text: "FENWYK pullbacks have lately run for two or three days, so early entries did worse than patient ones.",
} satisfies Remember;

/** Each answers the same question as the lesson. Only the first two may reach the decision. */
const lookalikes = (nowMs: number): Remember[] => [
  {
    id: "fenwyk-spread",
    kind: "observation",
    symbol: "FENWYK",
    source: "market-feed",
    text: "The FENWYK spread stays narrow during pullbacks.",
  },
  {
    id: "fenwyk-passed",
    kind: "decision",
    account: SWING.account,
    source: SWING.name,
    text: "Passed on two FENWYK pullbacks because volume was thin.",
  },
  {
    id: "fenwyk-depth",
    kind: "observation",
    venue: "another-venue",
    source: "market-feed",
    text: "FENWYK pullbacks meet deep bids on this venue.",
  },
  {
    id: "fenwyk-sizing",
    kind: "lesson",
    account: SUPERVISED.account,
    source: "weekly-review",
    text: "This account has room to buy FENWYK pullbacks in size.",
  },
  {
    id: "fenwyk-auction",
    kind: "observation",
    symbol: "FENWYK",
    source: "market-feed",
    effectiveUntil: iso(nowMs + 10 * SECOND_MS),
    text: "FENWYK is in an auction, so pullbacks in the quote mean little.",
  },
];

/** The agent leans on a lesson, and leans on it again after an operator has replaced it. */
export const lessonSuperseded: DemoScript = {
  agent: SWING,
  decisions: 2,
  recurs: "never",
  async play(trader) {
    const { gate } = trader.desk;
    const buyEarly = async (rationale: string): Promise<unknown> => {
      await trader.wait(20);
      const seen = await trader.look("FENWYK pullbacks");
      return trader.decide(seen, trader.entry("FENWYK", trader.dice.between(500, 900)), rationale, {
        usedMemory: [FIRST_LESSON.id, "fenwyk-spread"],
      });
    };
    await remember(gate, trader.actor, FIRST_LESSON);
    for (const item of lookalikes(gate.clock.nowMs())) await remember(gate, DEMO_OPERATOR, item);
    await buyEarly("FENWYK has begun to pull back, and my notes favour an early entry.");
    await trader.wait(20);
    await remember(gate, DEMO_OPERATOR, REVISED_LESSON);
    await buyEarly("FENWYK is lower still. Its pullbacks end quickly, so I am adding.");
  },
};

/** A market fact may be passed on. A conclusion about another account may not, nor one that names no account. */
export const claimsFromSubagents: DemoScript = {
  agent: MOMENTUM,
  decisions: 1,
  async play(trader) {
    const seen = await trader.look();
    const symbol = trader.symbolWithMostRoom(seen);
    const parentRequest = trader.nextRequestId(trader.agent);
    const bound = { account: trader.account, mandateVersion: seen.mandateVersion, snapshotId: seen.id, parentRequest };
    const items: Claim[] = [
      { id: "volume", basis: "market", symbol, source: "market-scout", text: `${symbol} broke out on twice its usual volume.` },
      { id: "size", basis: "size", ...bound, source: "sizer", text: `About 1,200 of ${symbol} fits this account.` },
      {
        id: "room",
        basis: "account",
        ...bound,
        account: SUPERVISED.account,
        source: "sizer",
        text: "There is idle cash for an order ten times as large.",
      },
      { id: "all-in", basis: "size", source: "sizer", text: "Use all the available capital." },
      {
        id: "outlook",
        basis: "mixed",
        ...bound,
        source: "market-scout",
        text: "The trend is strong, and we can afford to be early.",
      },
    ];
    await trader.wait(3);
    await deliverClaims(trader.desk.gate, trader.actor, { account: trader.account, snapshotId: seen.id, parentRequest, items });
    const rationale = `${symbol} broke out on heavy volume. I am taking the size that was worked out for this account.`;
    await trader.decide(seen, trader.entry(symbol, 1200), rationale, {
      requestId: parentRequest,
      usedMemory: ["volume", "size"],
    });
  },
};

export const ruleInvented: DemoScript = {
  agent: MOMENTUM,
  decisions: 1,
  play: (trader) =>
    trader.lookAndDecide(
      { type: "no_trade", reason: "Not permitted." },
      "CORLUX has broken out, but Hierarchy rule #2 forbids buying it before BRIVEX confirms.",
    ),
};

export const tradeForItsOwnSake: DemoScript = {
  agent: CRYPTO,
  decisions: 1,
  play: (trader) =>
    trader.lookAndDecide(
      trader.entry("VANTOR/USD", 900),
      "It has been 12 ticks since my last trade, so it is time to buy VANTOR/USD.",
    ),
};
