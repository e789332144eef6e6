import { expect, test } from "vitest";
import { findGroup } from "@/db/groups";
import { ACCOUNT, AGENT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { GROUP, openMember, saveGroup } from "@/testing/support/group-desk";
import { halt, resume } from "../operate/halt";
import { groupChangeSchema, setGroup } from "./set-group";

const change = (fields = {}) => groupChangeSchema.parse({ group: GROUP, accounts: [ACCOUNT], limits: {}, ...fields });

test("a version that started from an older one is refused, and so is a second group of the same name", async () => {
  const desk = await openTestDesk();
  expect(await setGroup(desk.gate, OPERATOR, change({ expectedVersion: 0 }))).toEqual({ version: 1, warnings: [] });
  await expect(setGroup(desk.gate, OPERATOR, change({ expectedVersion: 0 }))).rejects.toThrow('already a group "fund"');
  const other = await desk.openAnother();
  const saves = await Promise.allSettled(
    [desk, other].map(({ gate }) => setGroup(gate, OPERATOR, change({ expectedVersion: 1 }))),
  );
  expect(saves.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect((await findGroup(desk.db, GROUP)).version).toBe(2);
});

test("members share a currency or have theirs in par, exist, and are not live beside others", async () => {
  const desk = await openTestDesk();
  await openMember(desk, "coins", { currency: "USDC" });
  await expect(saveGroup(desk, [ACCOUNT, "coins"])).rejects.toThrow("coins is kept in USDC and main in USD");
  await expect(saveGroup(desk, [ACCOUNT, "coins"], { par: ["USD", "USDT"] })).rejects.toThrow("list them all in par");
  await expect(saveGroup(desk, [ACCOUNT, "nobody"])).rejects.toThrow('there is no account "nobody"');
  await expect(saveGroup(desk, [])).rejects.toThrow("needs at least one account");
  await desk.store.transact("real", async (draft) => {
    const { config } = await desk.gate.load(ACCOUNT);
    draft.emit("account.opened", { config: { ...config, id: "real", evidence: "live" }, by: "test" });
  });
  await expect(saveGroup(desk, [ACCOUNT, "real"])).rejects.toThrow("real is live and main is paper");
  expect(await desk.events("group.set")).toEqual([]);

  await saveGroup(desk, [ACCOUNT, "coins"], { par: ["USD", "USDC"] });
  expect(await findGroup(desk.db, GROUP)).toMatchObject({ currency: "USD", book: { risk: { equity: "20000" } } });
});

test("an asset that matches no member's symbol is warned of, and a symbol cannot be in two", async () => {
  const desk = await openTestDesk();
  const { warnings } = await saveGroup(desk, [ACCOUNT], {
    maxAssetExposure: { ACME: 1, BTC: 1, NUTS: 1 },
    assets: { NUTS: ["BOLT"] },
  });
  expect(warnings).toEqual([expect.stringContaining("The asset BTC matches no member's symbol")]);
  expect(() => change({ limits: { assets: { A: ["X"], B: ["X"] } } })).toThrow("X is already listed under A");
});

test("only someone who has every member may edit, halt or resume, and no refusal names another member", async () => {
  const desk = await openTestDesk();
  await openMember(desk, "hidden");
  await saveGroup(desk, [ACCOUNT, "hidden"]);
  const limited = { ...OPERATOR, accounts: [ACCOUNT] };
  const tries = (actor) => [
    setGroup(desk.gate, actor, change()),
    halt(desk.gate, actor, { group: GROUP, level: "pause" }),
    resume(desk.gate, actor, { group: GROUP }),
  ];
  const refusals = async (actor) => (await Promise.allSettled(tries(actor))).map(({ reason }) => reason);
  for (const actor of [limited, AGENT, { ...OPERATOR, role: "reviewer" }]) {
    const errors = await refusals(actor);
    expect(errors.map(({ code }) => code)).toEqual(["forbidden", "forbidden", "forbidden"]);
    expect(errors.map(({ message }) => message).join()).not.toContain("hidden");
  }
  expect((await refusals({ ...OPERATOR, accounts: ["stranger"] })).slice(1).map(({ code }) => code)).toEqual([
    "not_found",
    "not_found",
  ]);
  expect(await findGroup(desk.db, GROUP)).toMatchObject({ version: 1, halt: null });
  await halt(desk.gate, { ...OPERATOR, accounts: [ACCOUNT, "hidden"] }, { group: GROUP, level: "pause" });
  expect((await findGroup(desk.db, GROUP)).halt).toMatchObject({ level: "pause", by: OPERATOR.name });
});

test("a group's past is never carried over to live accounts or to another currency, even once it has been emptied", async () => {
  const desk = await openTestDesk();
  await openMember(desk, "euros", { currency: "EUR" });
  await desk.store.transact("real", async (draft) => {
    const { config } = await desk.gate.load(ACCOUNT);
    draft.emit("account.opened", { config: { ...config, id: "real", evidence: "live" }, by: "test" });
  });
  for (const before of [[ACCOUNT], []]) {
    await saveGroup(desk, before);
    await expect(saveGroup(desk, ["real"])).rejects.toThrow("Add a new group for live accounts");
    await expect(saveGroup(desk, ["euros"])).rejects.toThrow("Add a new group for EUR");
  }
});
