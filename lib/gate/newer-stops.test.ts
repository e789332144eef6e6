import { describe, expect, test } from "vitest";
import { readStops } from "@/lib/features/accounts/halts";
import { ACCOUNT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { GROUP, openMember, saveGroup } from "@/testing/support/group-desk";
import { halt, resume } from "./operate/halt";
import { syncAll } from "./reconcile/sync";

const COLLEAGUE = { ...OPERATOR, name: "ann" };
const ALL = {};

async function openTwo({ mandate = {}, limits = {} } = {}) {
  const desk = await openTestDesk({ positions: { ACME: "10" }, mandate });
  await openMember(desk, "other");
  await saveGroup(desk, [ACCOUNT, "other"], limits);
  const shown = () => readStops(desk.db, OPERATOR, ALL);
  return {
    ...desk,
    look: async () => (await shown()).seen,
    stops: async () => (await shown()).stops.map(({ kind, account, group }) => `${kind} ${account ?? group}`),
    async lose() {
      await desk.paper.setQuotes([{ symbol: "ACME", bid: "80", ask: "80" }]);
      await syncAll(desk.gate);
      await desk.gate.idle();
    },
  };
}

describe.each([
  { name: ACCOUNT, whom: ACCOUNT, scope: { account: ACCOUNT }, limited: "mandate" },
  { name: GROUP, whom: `the group ${GROUP}`, scope: { group: GROUP }, limited: "limits" },
])("a stale change to $whom", ({ name, whom, scope, limited }) => {
  test("neither weakens nor lifts a newer halt, says who set it and when, and goes through once it has been seen", async () => {
    const desk = await openTwo();
    const seen = await desk.look();
    await halt((await desk.openAnother()).gate, COLLEAGUE, { ...scope, level: "full" });

    const refusal = { code: "request_conflict", message: expect.stringContaining(`ann halted ${whom} at 2026-01-05T15:00:00`) };
    await expect(halt(desk.gate, OPERATOR, { ...scope, level: "pause", seen })).rejects.toMatchObject(refusal);
    await expect(resume(desk.gate, OPERATOR, { ...scope, seen })).rejects.toMatchObject(refusal);
    expect(await desk.stops()).toEqual([`full ${name}`]);

    await halt(desk.gate, OPERATOR, { ...scope, level: "pause", seen: await desk.look() });
    expect(await desk.stops()).toEqual([`pause ${name}`]);
    await resume(desk.gate, OPERATOR, { ...scope, seen: await desk.look() });
    expect(await desk.stops()).toEqual([]);
  });

  test("does not lift a halt that was lifted and set again at the same level", async () => {
    const desk = await openTwo();
    await halt(desk.gate, COLLEAGUE, { ...scope, level: "pause" });
    const seen = await desk.look();
    await resume(desk.gate, COLLEAGUE, scope);
    await halt(desk.gate, COLLEAGUE, { ...scope, level: "pause" });
    await expect(resume(desk.gate, OPERATOR, { ...scope, seen })).rejects.toThrow(`ann paused ${whom}`);
  });

  test("always tightens, even with a number that the log does not have, which lifts nothing", async () => {
    const desk = await openTwo();
    const seen = await desk.look();
    await halt(desk.gate, COLLEAGUE, { ...scope, level: "pause" });
    await halt(desk.gate, OPERATOR, { ...scope, level: "full", seen });
    expect(await desk.stops()).toEqual([`full ${name}`]);
    await halt(desk.gate, OPERATOR, { ...scope, level: "flatten", seen: 1e9 });
    await expect(resume(desk.gate, OPERATOR, { ...scope, seen: 1e9 })).rejects.toThrow("seen: the log has no such event");
    expect(await desk.stops()).toEqual([`flatten ${name}`]);
  });

  test("does not clear a newer drawdown latch", async () => {
    const desk = await openTwo({ [limited]: { maxDrawdown: 100 } });
    await halt(desk.gate, OPERATOR, { ...scope, level: "pause" });
    const seen = await desk.look();
    await desk.lose();
    await expect(resume(desk.gate, OPERATOR, { ...scope, seen })).rejects.toThrow(`${name} passed its drawdown limit at`);
    expect(await desk.stops()).toEqual([`pause ${name}`, `drawdown ${name}`]);
  });

  test("does not stop closes that a loss has set off since", async () => {
    const limit = { maxDailyLoss: 100 };
    const desk = await openTwo({
      limits: limited === "limits" ? limit : {},
      mandate: { onLoss: "close", ...(limited === "mandate" && limit) },
    });
    await halt(desk.gate, OPERATOR, { ...scope, level: "pause" });
    const seen = await desk.look();
    await desk.paper.control(ACCOUNT, { submit: "refuse" });
    await desk.lose();
    await expect(resume(desk.gate, OPERATOR, { ...scope, seen })).rejects.toThrow("The gate began to close");
    expect(await desk.stops()).toContain(`closing_on_loss ${ACCOUNT}`);
  });

  test("with no number, a caller weakens as it always could, unless it asks to keep a stricter halt", async () => {
    const desk = await openTwo();
    await halt(desk.gate, COLLEAGUE, { ...scope, level: "full" });
    await halt(desk.gate, OPERATOR, { ...scope, level: "pause", keepsStricter: true });
    expect(await desk.stops()).toEqual([`full ${name}`]);
    await halt(desk.gate, OPERATOR, { ...scope, level: "pause" });
    expect(await desk.stops()).toEqual([`pause ${name}`]);
  });
});

test("a stale resume of all lifts nothing, not even what it was shown", async () => {
  const desk = await openTwo();
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "pause" });
  const seen = await desk.look();
  await halt(desk.gate, COLLEAGUE, { account: "other", level: "full" });
  await expect(resume(desk.gate, OPERATOR, { seen })).rejects.toThrow("ann halted other");
  expect(await desk.stops()).toEqual(["pause main", "full other"]);
});

test("a halt that lands while a resume reads the venue is not lifted", async () => {
  const desk = await openTwo();
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "pause" });
  const [seen, other] = [await desk.look(), await desk.openAnother()];
  desk.intercept((venue) => ({
    read: (...call) => halt(other.gate, COLLEAGUE, { account: ACCOUNT, level: "full" }).then(() => venue.read(...call)),
  }));
  await expect(resume(desk.gate, OPERATOR, { account: ACCOUNT, seen })).rejects.toThrow("ann halted main");
});

test("a resume does not stop closes for a loss that its own read is the first to find", async () => {
  const desk = await openTwo({ mandate: { maxDailyLoss: 100, onLoss: "close" } });
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "pause" });
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "80", ask: "80" }]);
  await expect(resume(desk.gate, OPERATOR, { account: ACCOUNT })).rejects.toThrow("has just passed a loss limit");
  await syncAll(desk.gate);
  expect((await desk.paper.ledger(ACCOUNT)).positions).toEqual({});
});

test("a group's resume does not stop closes for a loss that its own read is the first to find", async () => {
  const desk = await openTwo({ mandate: { onLoss: "close" }, limits: { maxDailyLoss: 100, maxDrawdown: 500 } });
  await desk.paper.adjust(ACCOUNT, { cash: "-600", explained: false });
  for (const seconds of [0, 120, 86_400]) {
    desk.clock.advanceMs(seconds * 1000);
    await syncAll(desk.gate);
  }
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "80", ask: "80" }]);
  await expect(resume(desk.gate, OPERATOR, { group: GROUP })).rejects.toThrow("has just passed a loss limit");
  await syncAll(desk.gate);
  expect((await desk.paper.ledger(ACCOUNT)).positions).toEqual({});
  await resume(desk.gate, OPERATOR, { group: GROUP });
  expect(await desk.stops()).not.toContain(`drawdown ${GROUP}`);
});

test("a stale resume does not lift a pause under which the venue has since forced a trade", async () => {
  const desk = await openTwo();
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "pause" });
  const seen = await desk.look();
  await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "sell", qty: "4", price: "100", forced: true });
  await syncAll(desk.gate);
  await expect(resume(desk.gate, OPERATOR, { account: ACCOUNT, seen })).rejects.toThrow("The venue forced a trade in main at");
  await resume(desk.gate, OPERATOR, { account: ACCOUNT, seen: await desk.look() });
  expect(await desk.stops()).toEqual([]);
});

test("a resume says what it could not lift", async () => {
  const desk = await openTwo();
  await halt(desk.gate, COLLEAGUE, { group: GROUP, level: "full", note: "other has gone wrong" });
  await halt(desk.gate, COLLEAGUE, { account: ACCOUNT, level: "pause" });
  const ofGroup = { kind: "full", account: null, group: GROUP, by: "ann", note: null };
  expect((await resume(desk.gate, OPERATOR, ALL)).stillStopped).toMatchObject([ofGroup]);

  await halt(desk.gate, COLLEAGUE, { account: ACCOUNT, level: "pause" });
  expect((await resume(desk.gate, OPERATOR, { group: GROUP })).stillStopped).toMatchObject([{ kind: "pause", account: ACCOUNT }]);
  expect(await resume(desk.gate, OPERATOR, { account: ACCOUNT })).toEqual({ accounts: [ACCOUNT] });
});
