import { expect, test } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { findGroup, storedTotalsOf } from "@/db/groups";
import { verifyDatabase } from "@/lib/features/audit/database/verify-database";
import { readTrace } from "@/lib/features/decisions/trace/trace";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { GROUP, openMember, proposeFor, saveGroup, snapshotOf } from "@/testing/support/group-desk";
import { halt } from "../operate/halt";
import { syncAll } from "../reconcile/sync";

const OTHER = "hidden-member";
const SERVER = { equityIntervalMs: 60_000 };

async function openFund(limits, options = {}) {
  const desk = await openTestDesk(options);
  await openMember(desk, OTHER, { cash: "54321", positions: { ACME: "17" } });
  await saveGroup(desk, [ACCOUNT, OTHER], limits);
  return desk;
}

const quote = (desk, price) => desk.paper.setQuote({ symbol: "ACME", bid: price, ask: price });

/** Runs `act` once the next verdict has been computed, and before it is committed. */
function beforeCommit(desk, act) {
  const { transact } = desk.gate;
  desk.gate.transact = (account, compute) =>
    transact(account, async (draft) => {
      const result = await compute(draft);
      if (draft.events.some(({ type }) => type === "order.placed") && desk.gate.transact !== transact) {
        desk.gate.transact = transact;
        await act();
      }
      return result;
    });
}

test.each([
  ["takes the room", (other) => proposeFor(other, OTHER, "theirs", buy(5)), "group_gross_exposure"],
  ["halts the group", (other) => halt(other.gate, OPERATOR, { group: GROUP, level: "pause" }), "halted"],
  ["lowers the limit", (other) => saveGroup(other, [ACCOUNT, OTHER], { maxGrossExposure: 2000 }), "group_gross_exposure"],
  ["adds a group", (other) => saveGroup(other, [ACCOUNT], { maxAssetExposure: { ACME: 1 } }, "desk"), "group_asset_exposure"],
])("an entry is judged again if another process %s before its commit", async (_, act, code) => {
  const desk = await openFund({ maxGrossExposure: 2500 });
  const other = await desk.openAnother();
  beforeCommit(desk, () => act(other));
  expect(await desk.propose(buy(5))).toMatchObject({ verdict: "rejected", codes: [code], order: null });
});

test("an entry that still fits beside another's is not judged again", async () => {
  const desk = await openFund({ maxGrossExposure: 2700 });
  const other = await desk.openAnother();
  beforeCommit(desk, () => proposeFor(other, OTHER, "theirs", buy(5)));
  const { verdict, checks } = await desk.propose(buy(5));
  expect(verdict).toBe("allowed");
  expect(checks).toContainEqual({ code: "group_gross_exposure", passed: true, actual: "500", limit: "1000" });
  expect(await storedTotalsOf(desk.db, GROUP)).toMatchObject({ long: "2700" });
});

test("judging calls no other member's venue", async () => {
  const desk = await openFund({ maxGrossExposure: 9000, maxDailyLoss: 500 }, SERVER);
  const { venueFor } = desk.paper;
  const called = new Set();
  desk.paper.venueFor = (id) => ({
    ...venueFor(id),
    read(request, signal) {
      called.add(id);
      return venueFor(id).read(request, signal);
    },
  });
  expect((await desk.propose(buy(5))).verdict).toBe("allowed");
  await desk.gate.idle();
  expect([...called]).toEqual([ACCOUNT]);
});

test("a member's own record and replies hold the room, and no other member's name or figures, limit or total", async () => {
  const desk = await openFund({ maxGrossExposure: 2345, maxAssetExposure: { ACME: 2222 }, maxDailyLoss: 777 });
  await quote(desk, "99");
  await syncAll(desk.gate);
  await halt(desk.gate, OPERATOR, { group: GROUP, level: "pause", note: `${OTHER} is misbehaving` });
  const snapshot = await desk.snapshot();
  const decision = await desk.propose(buy(9));
  expect(snapshot.context).toContain("room for 662 of gross exposure; room in ACME for 539 long");
  const limited = await readTrace(desk.db, { ...OPERATOR, accounts: [ACCOUNT] }, decision);
  const own = (await desk.events()).filter(({ account }) => account === ACCOUNT);
  const shown = JSON.stringify([snapshot, decision, limited, own]);
  expect(shown).not.toContain(OTHER);
  expect(shown.match(/"-?(54321|56004|66004|1683|17|2345|2222|777)"/g)).toBeNull();
  expect(limited.judgings[0].groups[0].figures[0]).toEqual({
    label: "Gross exposure",
    room: "662",
    latched: false,
    used: null,
    limit: null,
  });

  const { figures } = (await readTrace(desk.db, OPERATOR, decision)).judgings[0].groups[0];
  expect(figures.map(({ label, used, limit }) => [label, used, limit])).toEqual([
    ["Gross exposure", "1683", "2345"],
    ["ACME, long", "1683", "2222"],
    ["Daily loss", "17", "777"],
  ]);
});

test("a group's verdicts recompute and its views rebuild, after its limits have changed", async () => {
  const desk = await openFund({ maxGrossExposure: 2500, maxDailyLoss: 100 });
  const verdicts = [await desk.propose(buy(9)), await desk.propose(buy(8))];
  await quote(desk, "90");
  await syncAll(desk.gate);
  verdicts.push(await desk.propose(buy(1)));
  await saveGroup(desk, [ACCOUNT], {});
  await desk.gate.idle();
  expect(verdicts.map(({ codes }) => codes)).toEqual([["group_gross_exposure"], [], ["group_daily_loss"]]);
  expect(await checkDatabase(desk.db)).toMatchObject({ ok: true });
  expect(await verifyDatabase(desk.db)).toMatchObject({ verified: true });
});

test("in a server, a member's marks are stored early only once they matter to the others", async () => {
  const desk = await openFund({ maxGrossExposure: 100_000 }, SERVER);
  const roomAt = async (price) => {
    await quote(desk, price);
    await syncAll(desk.gate);
    return (await snapshotOf(desk, ACCOUNT)).layers.mandate.groups.value[0].grossRoom;
  };
  expect([await roomAt("98"), await roomAt("97")]).toEqual(["98300", "98351"]);
});

test("in a server, a loss latches by the latest reads, although the readings that show it were not stored", async () => {
  const desk = await openFund({ maxDailyLoss: 170 }, SERVER);
  for (const price of ["90", "89.99"]) {
    expect((await findGroup(desk.db, GROUP)).dailyLossUntil).toBeNull();
    await quote(desk, price);
    await syncAll(desk.gate);
  }
  expect((await desk.events("equity.read")).at(-1).body.marks).toEqual({ ACME: "90" });
  expect((await desk.events("group.latched")).map(({ body }) => body.loss)).toEqual(["170.17"]);
});

test("a background pass that changes nothing appends nothing", async () => {
  const desk = await openFund({ maxGrossExposure: 9000, maxDailyLoss: 500 });
  await syncAll(desk.gate);
  await desk.gate.idle();
  const { length } = await desk.events();
  desk.clock.advanceMs(100_000);
  await syncAll(desk.gate);
  await desk.gate.idle();
  expect(await desk.events()).toHaveLength(length);
  desk.clock.advanceMs(100_000);
  expect((await desk.propose(buy(1))).verdict).toBe("allowed");
});

test("a read from before the clock was set back does not count as fresh", async () => {
  const desk = await openFund({ maxGrossExposure: 9000 });
  desk.clock.advanceMs(-3_600_000);
  expect((await desk.propose(buy(1))).codes).toEqual(["group_unavailable"]);
  await syncAll(desk.gate);
  expect((await desk.propose(buy(1))).verdict).toBe("allowed");
});

test("the background pass notices stored totals that are wrong, and has them counted afresh", async () => {
  const errors = [];
  const desk = await openFund({ maxGrossExposure: 2500 }, { ...SERVER, onError: (error) => errors.push(error.message) });
  await desk.db.commit([{ sql: "UPDATE group_totals SET totals = json_set(totals, '$.long', '0')", args: [] }]);
  await syncAll(desk.gate);
  expect(errors).toEqual([expect.stringContaining("counted afresh")]);
  expect((await desk.snapshot()).capacity.ACME.buy).toBe("8");
});
