import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Database } from "@/db/database";
import { accounts } from "@/db/schema";
import { readingsView } from "@/db/views/readings";
import type { Actor } from "@/lib/core/actor";
import type { LogEvent } from "@/lib/core/events/events";
import { resultAt } from "@/lib/core/state/earnings";
import { iso } from "@/lib/core/time";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { openForTest, temporaryPath } from "@/testing/support/database";
import { buy, OPERATOR, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { GROUP, openMember, saveGroup } from "@/testing/support/group-desk";
import { MOST_SUMMED, readCurve } from "./read-curve";
import { MAX_POINTS } from "./thin";

const MINUTE_MS = 60_000;
const START_MS = Date.UTC(2027, 0, 1);
const minute = (index: number): string => iso(START_MS + index * MINUTE_MS);
const limitedTo = (...ids: string[]): Actor => ({ ...OPERATOR, accounts: ids });

async function priceAt(desk: TestDesk, price: string): Promise<void> {
  desk.clock.advanceMs(5 * MINUTE_MS);
  await desk.paper.setQuotes([{ symbol: "ACME", bid: price, ask: price }]);
  await syncAccount(desk.gate, "main");
}

async function poolOf(desk: TestDesk): Promise<{ evidence: "paper"; currency: string }> {
  const { evidence, currency } = (await desk.gate.load("main")).config;
  return { evidence: evidence as "paper", currency };
}

/** One reading a minute, straight into the view. */
async function plant(db: Database, account: string, firstSeq: number, equities: number[]): Promise<void> {
  const statements = equities.flatMap((equity, index) => {
    const figures = { risk: { equity: String(equity) }, result: String(equity - 10_000), exposure: { long: "1", short: "0" } };
    const event = { seq: firstSeq + index, account, body: { time: minute(index), ...figures } };
    return readingsView.projection["equity.read"]?.(event as LogEvent<"equity.read">) ?? [];
  });
  await db.commit(statements);
}

test("carries the last reading in, and counts neither a deposit nor a new account as a gain", async () => {
  const desk = await openTestDesk();
  await desk.propose(buy(10));
  await priceAt(desk, "110");
  desk.clock.advanceMs(MINUTE_MS);
  const from = desk.gate.now();
  await desk.paper.adjust("main", { cash: "500" });
  await priceAt(desk, "107");
  await openMember(desk, "second");
  await syncAccount(desk.gate, "second");

  const own = await readCurve(desk.db, OPERATOR, { account: "main", from });
  expect(own.carried).toEqual({ at: from, equity: "10100", result: "0", long: "1100", short: "0" });
  expect([own.result, own.points.at(-1)?.equity]).toEqual(["-30", "10570"]);
  const all = await readCurve(desk.db, OPERATOR, { ...(await poolOf(desk)), from });
  expect([all.result, all.points.at(-1)?.equity]).toEqual(["-30", "20570"]);
  expect((await readCurve(desk.db, limitedTo("second"), await poolOf(desk))).points.at(-1)?.equity).toBe("10000");
  const before = await readCurve(desk.db, OPERATOR, { ...(await poolOf(desk)), to: "2020-01-01T00:00:00Z" });
  expect(before).toMatchObject({ points: [], result: null, unreadAccounts: 2 });
  await expect(readCurve(desk.db, OPERATOR, { account: "main", from: "soon" })).rejects.toThrow("from: expected a time");
});

test("a group's curve needs every member, and leaves out the time when it had one that the viewer lacks", async () => {
  const desk = await openTestDesk();
  await openMember(desk, "second");
  await saveGroup(desk, ["main", "second"]);
  await desk.propose(buy(10));
  await priceAt(desk, "90");
  await expect(readCurve(desk.db, limitedTo("second"), { group: GROUP })).rejects.toMatchObject({ code: "forbidden" });
  await expect(readCurve(desk.db, limitedTo("second"), { account: "main" })).rejects.toMatchObject({ code: "forbidden" });

  await saveGroup(desk, ["second"]);
  expect(await readCurve(desk.db, OPERATOR, { group: GROUP })).toMatchObject({ result: "-100", hiddenBefore: null });
  const seen = await readCurve(desk.db, limitedTo("second"), { group: GROUP });
  expect(seen).toMatchObject({ result: "0", hiddenBefore: desk.gate.now() });
  expect(new Set(seen.points.map(({ equity, result }) => `${equity} ${result}`))).toEqual(new Set(["10000 0"]));
});

test("derives the results of format 1, whose exposure stays unknown", { tags: "slow" }, async () => {
  const location = temporaryPath();
  cpSync(join(process.cwd(), "testing/formats/1/data/countersign.db"), location);
  const db = await openForTest(location, { onProgress() {} });
  const read = (await db.orm.select().from(accounts)).flatMap(({ state }) => (state.risk ? { state, risk: state.risk } : []));
  expect(read.length).toBeGreaterThan(1);
  for (const { state, risk } of read) {
    const curve = await readCurve(db, OPERATOR, { account: state.config.id });
    expect(curve.result).toBe(resultAt(state, risk.equity));
    expect(curve.points.at(-1)).toMatchObject({ long: null, short: null });
  }
});

test.each([2000, 9000])("thins %i readings, and keeps one minute's low and high", { tags: "slow" }, async (count) => {
  const desk = await openTestDesk();
  const equities = Array.from({ length: count }, (_, index) => 10_000 + (index % 7));
  await plant(desk.db, "main", 1000, equities.with(5, 1).with(777, 9000).with(778, 12_000));
  const curve = await readCurve(desk.db, OPERATOR, { account: "main", from: minute(10), to: minute(count - 20) });
  expect(curve.points.length).toBeLessThanOrEqual(MAX_POINTS);
  expect(curve.points.filter(({ equity }) => ["1", "9000", "12000"].includes(equity)).map(({ at }) => at)).toEqual([
    minute(777),
    minute(778),
  ]);
  expect(curve.extremes.lowResult?.result).toBe("-1002");
  expect([curve.result, curve.points.at(-1)?.at]).toEqual([String(((count - 21) % 7) - 2), minute(count - 21)]);
});

test("a sum too long to add up says so, and its points are true", { tags: "slow" }, async () => {
  const desk = await openTestDesk();
  await openMember(desk, "hedge");
  const swings = Array.from({ length: MOST_SUMMED / 2 + 100 }, (_, index) => index % 50);
  await plant(desk.db, "main", 1000, swings.map((swing) => 10_000 + swing).with(4321, 5000));
  await plant(
    desk.db,
    "hedge",
    100_000,
    swings.map((swing) => 10_000 - swing),
  );
  const curve = await readCurve(desk.db, OPERATOR, { ...(await poolOf(desk)), from: minute(1) });
  expect(curve).toMatchObject({ isSampled: true, result: "0", extremes: { lowEquity: { at: minute(4321) } } });
  expect(new Set(curve.points.map(({ equity }) => equity))).toEqual(new Set(["20000", "14979"]));
});
