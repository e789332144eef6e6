import { expect, test, vi } from "vitest";
import { ACCOUNT, buy, openTestDesk } from "@/testing/support/desk";
import { syncAccount } from "./sync";

test("a read that a fill tore is read again, and no difference is recorded", async () => {
  const desk = await openTestDesk();
  const venue = desk.paper.venueFor(ACCOUNT);
  const read = vi.fn(venue.read).mockImplementationOnce(async (request, signal) => {
    const { activity } = await venue.read(request, signal);
    await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "buy", qty: "5", price: "100" });
    return { ...(await venue.read(request, signal)), activity };
  });
  desk.intercept(() => ({ read }));
  expect(await desk.snapshot()).toMatchObject({ status: "ready", cash: "9500", positions: { ACME: "5" } });
  expect(read).toHaveBeenCalledTimes(2);
  expect((await desk.events("portfolio.compared")).filter(({ body }) => body.agreement.status !== "reconciled")).toEqual([]);
});

test("a read that throws is reported, and withholds entries", async () => {
  const onError = vi.fn();
  const desk = await openTestDesk({ onError });
  const failure = new Error("connection reset");
  desk.intercept(() => ({ read: () => Promise.reject(failure) }));
  expect(await desk.snapshot()).toMatchObject({ status: "unavailable", cash: null });
  expect(await desk.propose(buy(1))).toMatchObject({ verdict: "abstained", order: null });
  expect(onError).toHaveBeenCalledWith(failure);
});

async function syncAt(desk, price) {
  desk.clock.advanceMs(20_000);
  await desk.paper.setQuote({ symbol: "ACME", bid: price, ask: price });
  await syncAccount(desk.gate, ACCOUNT);
}

test.each([
  [0, ["11000", "10990", "10980", "10970"]],
  [60_000, ["11000", "10970"]],
])("with equityIntervalMs of %i, a drifting price stores the readings %j", async (equityIntervalMs, readings) => {
  const desk = await openTestDesk({ positions: { ACME: 10 }, equityIntervalMs });
  for (const price of ["99", "98", "97"]) await syncAt(desk, price);
  expect((await desk.events("equity.read")).map(({ body }) => body.risk.equity)).toEqual(readings);
});

test("a loss inside the equity interval still latches", async () => {
  const desk = await openTestDesk({ positions: { ACME: 10 }, equityIntervalMs: 60_000, mandate: { maxDailyLoss: 50 } });
  await syncAt(desk, "90");
  await syncAt(desk, "100");
  expect(await desk.propose(buy(1))).toMatchObject({ verdict: "rejected", codes: ["daily_loss"] });
});
