import { expect, test, vi } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { ACCOUNT, buy, openTestDesk } from "@/testing/support/desk";

test("the summary tells of a fill that took the capital while the model was thinking", async () => {
  const desk = await openTestDesk({ mandate: { onBreach: "resize" } });
  const { id } = await desk.snapshot();
  await desk.paper.fill(ACCOUNT, { symbol: "BOLT", side: "buy", qty: "60", price: "100" });
  expect((await desk.propose(buy(80), { snapshotId: id })).summary).toBe(
    "Asked to buy 80 ACME. A fill used 6,000 of the 10,000 available while the model was thinking, so 40 were sent.",
  );
});

test("a venue that throws leaves the order unknown, and a repeat does not send it again", async () => {
  const desk = await openTestDesk();
  const submit = vi.fn().mockRejectedValue(new Error("connection reset"));
  desk.intercept(() => ({ submit }));
  expect(await desk.propose(buy(10), { requestId: "once" })).toMatchObject({ verdict: "allowed", order: { status: "unknown" } });
  expect(await desk.propose(buy(10), { requestId: "once" })).toMatchObject({ replayed: true, order: { status: "unknown" } });
  expect(await desk.propose(buy(1))).toMatchObject({ verdict: "abstained", codes: ["order_unresolved"] });
  expect(submit).toHaveBeenCalledOnce();
});

test("a symbol that nobody knows stores nothing, and leaves its request id free", async () => {
  const desk = await openTestDesk();
  const fields = { snapshotId: (await desk.snapshot()).id, requestId: "typo" };
  const before = await desk.events();
  await expect(desk.propose(buy(1, "ACEM"), fields)).rejects.toMatchObject({ code: "unknown_symbol" });
  expect(await desk.events()).toEqual(before);
  expect(await desk.propose(buy(1), fields)).toMatchObject({ verdict: "allowed", replayed: false });
});

test("proposals that wait together share a read of the venue", async () => {
  const desk = await openTestDesk();
  const { id } = await desk.snapshot();
  const read = vi.fn(desk.paper.venueFor(ACCOUNT).read);
  desk.intercept(() => ({ read }));
  await Promise.all(Array.from({ length: 20 }, () => desk.propose({ type: "no_trade" }, { snapshotId: id })));
  expect(await desk.events("decision.judged")).toHaveLength(20);
  expect(read.mock.calls.length).toBeOneOf([1, 2]);
});

test("two stores on one file cannot spend the same cash", async () => {
  const desk = await openTestDesk();
  const desks = [desk, await desk.openAnother()];
  await desk.paper.control(ACCOUNT, { fills: "manual" });
  const { id } = await desk.snapshot();
  const decisions = await Promise.all(
    Array.from({ length: 12 }, (_, index) => desks[index % 2].propose(buy(30), { snapshotId: id })),
  );
  expect(decisions.flatMap(({ codes }) => codes)).toEqual(Array(9).fill("insufficient_capital"));
  expect(await desk.paper.ledger(ACCOUNT)).toMatchObject({ orders: 3 });
  expect(await checkDatabase(desk.db)).toMatchObject({ ok: true });
});

test("a prompt that two decisions share is stored once, outside the log", async () => {
  const desk = await openTestDesk();
  const fields = { snapshotId: (await desk.snapshot()).id, model: { name: "model-1", prompt: "Trade with care." } };
  const before = await desk.db.all("SELECT hash FROM contents");
  for (const each of [desk, await desk.openAnother()]) await each.propose({ type: "no_trade" }, fields);
  expect(await desk.db.all("SELECT hash FROM contents")).toHaveLength(before.length + 1);
  expect(JSON.stringify(await desk.events())).not.toContain("Trade with care.");
});
