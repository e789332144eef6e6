import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { examine } from "@/db/checks/examine";
import { countUsage, readUsage } from "@/db/usage";
import { MIB } from "@/lib/core/bytes";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { HOUR_MS } from "@/lib/core/time";
import { ACCOUNT, AGENT, buy, openTestDesk } from "@/testing/support/desk";
import { evaluate, propose } from "./decide/propose";
import { takeSnapshot } from "./decide/take-snapshot";

const noise = (characters) => randomBytes(characters).toString("base64").slice(0, characters);
const sell = (qty) => ({ ...buy(qty), side: "sell" });
const OVER = { code: "quota_exceeded" };

async function setUp({ dailyBytes = MIB, mandate = {} } = {}) {
  const desk = await openTestDesk({ mandate });
  const agent = { ...AGENT, quota: { id: "key_1", dailyBytes } };
  let requests = 0;
  const snapshot = ({ gate } = desk) => takeSnapshot(gate, agent, { account: ACCOUNT });
  const proposalOf = (action, fields) =>
    proposalSchema.parse({ account: ACCOUNT, requestId: `r${++requests}`, action, ...fields });
  async function send(action, fields = {}, verb = propose) {
    const needsSnapshot = action.type === "order" || action.type === "no_trade";
    const snapshotId = fields.snapshotId ?? (needsSnapshot ? (await snapshot()).id : undefined);
    return verb(desk.gate, agent, proposalOf(action, { ...fields, snapshotId }));
  }
  const used = async () => (await readUsage(desk.db, "key_1", desk.gate.now()))?.bytes ?? 0;
  const spend = (bytes) => desk.db.commit([countUsage("key_1", desk.gate.now(), bytes)]);
  return { desk, snapshot, send, used, spend };
}

test("the count is near what the file grew by, and text that is stored already adds nothing", { tags: "slow" }, async () => {
  const { desk, send, used } = await setUp({ dailyBytes: 100 * MIB });
  const fileBytes = async () =>
    (await desk.db.get("SELECT page_count * page_size AS n FROM pragma_page_count, pragma_page_size")).n;
  for (const [count, characters] of [
    [200, 0],
    [4, 300_000],
  ]) {
    const [fileBefore, usedBefore] = [await fileBytes(), await used()];
    for (let each = 0; each < count; each++)
      await send({ type: "no_trade" }, { model: { name: "m", prompt: noise(characters) } });
    const share = ((await used()) - usedBefore) / ((await fileBytes()) - fileBefore);
    expect(share).toBeGreaterThan(0.6);
    expect(share).toBeLessThan(1.4);
  }

  const model = { name: "m", prompt: noise(300_000) };
  await send({ type: "no_trade" }, { model });
  const before = await used();
  await send({ type: "no_trade" }, { model });
  expect((await used()) - before).toBeLessThan(10_000);
});

test("past its quota a key stores nothing, in any process, until the next UTC day, and that is logged once a day", async () => {
  const { desk, snapshot, send } = await setUp({ dailyBytes: 50_000 });
  const { id: snapshotId } = await snapshot();
  const first = { snapshotId, requestId: "first", model: { name: "m", prompt: noise(100_000) } };
  await send({ type: "no_trade" }, first);
  const logged = (await desk.events()).length;

  const another = await desk.openAnother();
  const refusals = await Promise.all(
    [snapshot(), snapshot(another), send(buy(1), { snapshotId })].map((each) => each.catch((error) => error)),
  );
  expect(refusals).toMatchObject(Array(3).fill({ ...OVER, retryAfterSeconds: 9 * 3600 }));
  await expect(send({ type: "close", symbol: "ACME" }, {}, evaluate)).rejects.toMatchObject(OVER);
  expect(await send({ type: "no_trade" }, first)).toMatchObject({ replayed: true });
  expect((await desk.events()).slice(logged)).toMatchObject([{ type: "quota.exceeded", body: { name: AGENT.name } }]);

  desk.clock.advanceMs(9 * HOUR_MS);
  await send({ type: "no_trade" }, { model: { name: "m", prompt: noise(100_000) } });
  await expect(snapshot()).rejects.toMatchObject(OVER);
  expect(await desk.events("quota.exceeded")).toHaveLength(2);
});

test("past its quota every kind of exit is taken without its model text, and says so", async () => {
  const { desk, send, used, spend } = await setUp({ mandate: { allowShort: true } });
  await send(buy(10));
  await send({ ...buy(1, "BOLT"), limitPrice: "99" }, { requestId: "resting" });
  await spend(MIB);

  const text = { model: { name: "m", prompt: noise(200_000) }, rationale: `a${"😀".repeat(9000)}`, usedMemory: ["a"] };
  for (const entry of [buy(1), sell(11), { type: "no_trade" }]) await expect(send(entry, text)).rejects.toMatchObject(OVER);
  const exits = [
    { type: "cancel", requestId: "resting" },
    { type: "set_stop", symbol: "ACME", stopLoss: "98" },
    sell(4),
    { type: "close", symbol: "ACME" },
  ];
  for (const exit of exits) {
    const before = await used();
    const message = expect.stringContaining("without its model text");
    expect(await send(exit, text)).toMatchObject({ verdict: "allowed", overQuota: true, message });
    expect((await used()) - before).toBeLessThan(15_000);
  }

  expect((await desk.snapshot()).positions).toEqual({});
  const { body } = (await desk.events("decision.proposed")).at(-1);
  expect([body.model, body.usedMemory, body.rationale]).toEqual([{ name: "m" }, undefined, `a${"😀".repeat(199)}…`]);
  await desk.gate.idle();
  expect(await examine(desk.db, async ({ findings }) => findings.listed)).toEqual([]);
});

test("past the reserve, snapshots and exits that fail are stored ten seconds apart, and an exit that passes at once", async () => {
  const { desk, snapshot, send, spend } = await setUp();
  await send(buy(10));
  await spend(MIB);
  const nothingToClose = { type: "close", symbol: "BOLT" };
  expect(await send(nothingToClose)).toMatchObject({ verdict: "rejected", overQuota: true });
  await spend(16 * MIB);

  await expect(snapshot()).rejects.toMatchObject({ ...OVER, retryAfterSeconds: 10 });
  await expect(send(nothingToClose)).rejects.toThrow("This was not recorded.");
  expect(await send({ type: "close", symbol: "ACME", qty: 1 })).toMatchObject({ verdict: "allowed" });
  desk.clock.advanceMs(10_000);
  expect(await send(sell(9))).toMatchObject({ verdict: "allowed", settled: { positions: {} } });
});
