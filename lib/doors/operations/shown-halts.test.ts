import { expect, test } from "vitest";
import { brakeStatus } from "@/lib/doors/proxy/status";
import { readClosing, readGroupStops } from "@/lib/features/accounts/halts";
import { pageAccounts } from "@/lib/features/accounts/list-accounts";
import { readAttention } from "@/lib/features/overview/attention";
import { readVitals } from "@/lib/features/overview/vitals";
import { halt } from "@/lib/gate/operate/halt";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, AGENT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { GROUP, openMember, saveGroup } from "@/testing/support/group-desk";

const LIMITED = { ...OPERATOR, accounts: [ACCOUNT] };

async function openFund(limits = {}) {
  const desk = await openTestDesk({ positions: { ACME: "10" } });
  await openMember(desk, "hidden", { positions: { BOLT: "7" } });
  await openMember(desk, "outsider");
  await saveGroup(desk, [ACCOUNT, "hidden"], limits);
  return desk;
}

test("a group's halt and latch show wherever an account's do", async () => {
  const desk = await openFund({ maxDrawdown: 50 });
  await halt(desk.gate, OPERATOR, { group: GROUP, level: "full" });
  await desk.paper.setQuotes([{ symbol: "BOLT", bid: "80", ask: "80" }]);
  await syncAll(desk.gate);
  await desk.gate.idle();
  const stops = [
    { kind: "full", group: GROUP, by: OPERATOR.name },
    { kind: "drawdown", group: GROUP },
  ];

  expect((await pageAccounts(desk.db, OPERATOR, { stopped: true })).rows).toMatchObject([
    { id: "hidden", stops },
    { id: ACCOUNT, stops },
  ]);
  expect(await brakeStatus(desk.gate, AGENT, ACCOUNT)).toMatchObject({ halt: "full", stops });
  expect((await readAttention(desk.db, LIMITED, {}, desk.gate.now())).items).toMatchObject([
    { kind: "drawdown", group: GROUP },
    { kind: "halt", level: "full", group: GROUP, by: OPERATOR.name },
  ]);
  const { byEvidence } = await readVitals(desk.db, OPERATOR, { nowMs: desk.clock.nowMs() });
  expect(byEvidence.paper).toMatchObject({ accounts: 3, halted: 2, latched: 2 });
});

test("someone who has only some members sees their own part of a flatten, and not its note", async () => {
  const desk = await openFund();
  for (const account of [ACCOUNT, "hidden"]) await desk.paper.control(account, { submit: "refuse" });
  await halt(desk.gate, OPERATOR, { group: GROUP, level: "flatten", note: "hidden has gone wrong" });
  await desk.gate.idle();

  const shown = [await readGroupStops(desk.db, LIMITED, { group: GROUP }), await readClosing(desk.db, LIMITED, { group: GROUP })];
  expect(shown).toMatchObject([
    { hasEveryMember: false, stops: [{ kind: "flatten" }] },
    { accounts: 1, left: [{ symbol: "ACME", qty: "10" }] },
  ]);
  expect(JSON.stringify(shown)).not.toMatch(/hidden|BOLT/);
  expect((await readGroupStops(desk.db, OPERATOR, { group: GROUP })).stops[0].note).toBe("hidden has gone wrong");
  expect((await readAttention(desk.db, LIMITED, {}, desk.gate.now())).items[0]).toMatchObject({
    kind: "closing",
    why: expect.stringContaining("ACME: The venue refused the close"),
  });
});

test("an account that cannot be read is not called flat", async () => {
  const desk = await openFund();
  await desk.paper.control("outsider", { portfolio: "down" });
  await halt(desk.gate, OPERATOR, { level: "flatten" });
  await desk.gate.idle();
  expect(await readClosing(desk.db, OPERATOR, {})).toEqual({ accounts: 3, left: [], leftCount: 0, unconfirmed: ["outsider"] });
});
