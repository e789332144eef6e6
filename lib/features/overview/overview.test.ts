import { expect, onTestFinished, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { DAY_MS, HOUR_MS, iso, virtualClock } from "@/lib/core/time";
import type { VenueRead } from "@/lib/core/venue-read";
import { fillDemo } from "@/lib/features/demo/fill";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { readAttention } from "./attention";
import { readOverview } from "./overview";

const OUTSIDER = { ...OPERATOR, accounts: ["other"] };
const attention = async (desk: TestDesk, actor = OPERATOR) => (await readAttention(desk.db, actor, {}, desk.gate.now())).items;
const alterReads = (desk: TestDesk, alter: (read: VenueRead) => VenueRead) =>
  desk.intercept((venue) => ({ read: async (...args) => alter(await venue.read(...args)) }));
const withoutBolt = ({ quotes: { BOLT: _, ...quotes }, ...read }: VenueRead) => ({ ...read, quotes });
const closed = (read: VenueRead) => ({ ...read, quotes: {}, market: read.market && { ...read.market, open: false } });

test("a dead feed is logged once, outlasts a read that did not ask for it, and clears when it returns", async () => {
  const desk = await openTestDesk();
  const before = (await desk.events("feed.changed")).length;
  const restore = alterReads(desk, withoutBolt);
  const since = desk.gate.now();
  await syncAll(desk.gate);
  desk.clock.advanceMs(5000);
  await syncAll(desk.gate);
  await desk.propose(buy(1));
  expect(await attention(desk)).toMatchObject([{ kind: "feed", code: "quote_missing", symbols: ["BOLT"], since }]);
  expect(await desk.events("feed.changed")).toHaveLength(before + 1);
  restore();
  await syncAll(desk.gate);
  expect(await attention(desk)).toEqual([]);
});

test("a hold needs a person who reaches its account, until it expires", async () => {
  const desk = await openTestDesk({ mandate: { approvalNotional: "100" } });
  await desk.propose(buy(2));
  expect(await attention(desk)).toMatchObject([{ kind: "holds", count: 1, account: ACCOUNT }]);
  expect(await attention(desk, OUTSIDER)).toEqual([]);
  desk.clock.advanceMs(HOUR_MS);
  expect(await attention(desk)).toEqual([]);
});

test("one account's many orders in doubt leave another's hold on the list", async () => {
  const desk = await openTestDesk();
  const mandate = mandateSchema.parse({ symbols: ["ACME"], approvalNotional: "100" });
  await openAccount(desk, COMMAND_LINE, { venue: "paper", id: "quiet", cash: "1000", mandate });
  const snapshotId = (await takeSnapshot(desk.gate, OPERATOR, { account: "quiet" })).id;
  await propose(desk.gate, OPERATOR, proposalSchema.parse({ account: "quiet", snapshotId, requestId: "r", action: buy(2) }));
  await desk.propose(buy(1));
  const [placed] = await desk.events("order.placed");
  if (!placed) throw new Error("No order was placed.");
  await desk.gate.transact(ACCOUNT, (draft) => {
    for (let n = 0; n < 60; n++) {
      const payload = { ...placed.body.order.payload, clientOrderId: `c${n}` };
      const order = { ...placed.body.order, payload, decisionId: `d${n}`, status: "unknown" as const };
      draft.emit("order.placed", { ...placed.body, order });
    }
  });
  const { items, more } = await readAttention(desk.db, OPERATOR, {}, desk.gate.now());
  expect([items.length, more, items.at(-1)]).toMatchObject([50, true, { kind: "holds", account: "quiet" }]);
});

test("an agent is silent by its own rhythm, and a closed market is no alarm", async () => {
  const desk = await openTestDesk({ mandate: { maxQuoteAgeSeconds: 1_000_000 } });
  for (let n = 0; n < 8; n++) {
    await desk.propose(buy(1));
    desk.clock.advanceMs(HOUR_MS);
  }
  expect(await attention(desk)).toEqual([]);
  desk.clock.advanceMs(3 * HOUR_MS);
  expect(await attention(desk)).toMatchObject([{ kind: "silence", usualGapSeconds: 3600 }]);
  const reopen = alterReads(desk, closed);
  await syncAll(desk.gate);
  desk.clock.advanceMs(DAY_MS);
  expect(await attention(desk)).toEqual([]);
  reopen();
  await syncAll(desk.gate);
  expect(await attention(desk)).toEqual([]);
});

test("the overview counts verdicts and reasons, and sets each figure beside its limit", async () => {
  const desk = await openTestDesk({ feeBps: 0, mandate: { maxPositionQty: "5", maxDailyLoss: "50", maxEntriesPerWeek: 3 } });
  await desk.propose(buy(4));
  await desk.propose(buy(9));
  await desk.paper.setQuote({ symbol: "ACME", bid: "97.5", ask: "97.5" });
  desk.clock.advanceMs(HOUR_MS);
  await desk.paper.setQuote({ symbol: "ACME", bid: "97.5", ask: "97.5" });
  await syncAll(desk.gate);
  const read = (actor: typeof OPERATOR) =>
    readOverview(desk.db, actor, { range: "24h", evidence: null, page: 9 }, desk.gate.now());
  const overview = await read(OPERATOR);
  expect(overview).toMatchObject({ totals: { allowed: 1, rejected: 1 }, reasons: [{ verdict: "rejected", n: 1 }], page: 1 });
  expect(overview?.points).toHaveLength(24);
  expect(overview?.points.at(-2)).toEqual({ at: iso(desk.clock.nowMs() - HOUR_MS), values: { allowed: 1, rejected: 1 } });
  expect(overview?.limits).toMatchObject([
    {
      dailyLoss: { actual: "10", limit: "50" },
      drawdown: { actual: "10", limit: null },
      largestPosition: { actual: "4", limit: "5" },
      entriesThisWeek: { actual: "1", limit: "3" },
    },
  ]);
  expect(await read(OUTSIDER)).toBeNull();
});

test.each([
  [{ maxPositionQty: "12" }, "ACME", "position_quantity", "10", "11"],
  [{ maxPositionNotional: "1200" }, "ACME", "position_notional", "1000", "1100"],
  [{ maxPositionQty: "12" }, "BOLT", "position_quantity", "6", "7"],
])("under %j, an open order in %s counts toward the largest position, as in %s", async (mandate, symbol, code, used, next) => {
  const desk = await openTestDesk({ feeBps: 0, mandate });
  await desk.propose(buy(4));
  await desk.propose({ ...buy(6, symbol), limitPrice: "90" });
  await syncAll(desk.gate);
  const overview = await readOverview(desk.db, OPERATOR, { range: "24h", evidence: null, page: 1 }, desk.gate.now());
  expect(overview?.limits).toMatchObject([{ openOrders: { actual: "1" }, largestPosition: { actual: used } }]);
  expect((await desk.propose(buy(1, symbol))).checks).toContainEqual(expect.objectContaining({ code, actual: next }));
});

test("an open order in a symbol that is not held counts at its own price", async () => {
  const desk = await openTestDesk({ mandate: { allowShort: true } });
  await desk.propose({ type: "order", symbol: "BOLT", side: "sell", qty: 6, limitPrice: "110" });
  const overview = await readOverview(desk.db, OPERATOR, { range: "24h", evidence: null, page: 1 }, desk.gate.now());
  expect(overview?.limits).toMatchObject([{ largestPosition: { actual: "660", limit: null } }]);
});

test("this week's entries are not counted where the mandate does not limit them", async () => {
  const desk = await openTestDesk();
  await desk.propose(buy(1));
  const overview = await readOverview(desk.db, OPERATOR, { range: "24h", evidence: null, page: 1 }, desk.gate.now());
  expect(overview?.limits).toMatchObject([{ entriesThisWeek: null }]);
});

test("an entry that the venue refused is not one of this week's", async () => {
  const desk = await openTestDesk({ mandate: { maxEntriesPerWeek: 3 } });
  await desk.propose(buy(1));
  desk.intercept(() => ({ submit: async () => ({ outcome: "refused", reason: "No." }) }));
  await desk.propose(buy(2));
  await desk.gate.idle();
  const overview = await readOverview(desk.db, OPERATOR, { range: "24h", evidence: null, page: 1 }, desk.gate.now());
  expect(overview).toMatchObject({ totals: { allowed: 2 }, limits: [{ entriesThisWeek: { actual: "1" } }] });
});

test("the demo's imported history does not push its simulations off the overview", { timeout: 60_000 }, async () => {
  const clock = virtualClock(Date.UTC(2026, 2, 6, 15));
  const desk = await openDesk({ location: ":memory:", clock, publicUrl: () => "" });
  onTestFinished(desk.close);
  await fillDemo(desk, clock, { decisions: 8, seed: 1 });
  const overview = await readOverview(desk.db, OPERATOR, { range: "all", evidence: null, page: 1 }, desk.gate.now());
  expect(overview).toMatchObject({ levels: ["simulation", "replay"], evidence: "simulation" });
  expect(overview?.totals.allowed).toBeGreaterThan(0);
});
