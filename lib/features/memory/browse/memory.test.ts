import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { Remember } from "@/lib/core/messages/memory";
import { mandateSchema } from "@/lib/core/rules";
import { iso } from "@/lib/core/time";
import { readTrace } from "@/lib/features/decisions/trace/trace";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { deliverClaims } from "../items/deliver-claims";
import { recall } from "../items/recall";
import { remember, retireMemory } from "../items/remember";
import { listMemory } from "./list-memory";
import type { MemoryFilter } from "./params";
import { readMemoryItem } from "./read-item";

const LIMITED = { name: "reviewer-1", role: "reviewer", accounts: [ACCOUNT] } as const;

async function open() {
  const desk = await openTestDesk();
  const mandate = mandateSchema.parse({ symbols: ["ACME"] });
  await openAccount(desk, COMMAND_LINE, { venue: "paper", id: "other", cash: "500", mandate });
  const store = (id: string, fields?: Partial<Remember>) =>
    remember(desk.gate, OPERATOR, { id, kind: "observation", source: "feed", text: `Spread note ${id}`, ...fields });
  const page = (filter: MemoryFilter, actor = OPERATOR) => listMemory(desk.db, actor, { ...filter, nowMs: desk.clock.nowMs() });
  const list = async (filter: MemoryFilter, actor = OPERATOR) =>
    (await page(filter, actor)).items.map(({ id, lapses }) => [id, ...lapses].join(" "));
  const read = (seq: number, actor = OPERATOR, asOf?: string) =>
    readMemoryItem(desk.db, actor, { seq, asOf, nowMs: desk.clock.nowMs() });
  return { desk, store, page, list, read };
}

test("a past view knows nothing of later supersession, retirement or expiry", async () => {
  const { desk, store, list, read } = await open();
  const asOf = iso(desk.clock.nowMs());
  const first = await store("first", { effectiveUntil: iso(desk.clock.nowMs() + 500) });
  desk.clock.advanceMs(1000);
  await store("second", { supersedes: "first" });
  await retireMemory(desk.gate, OPERATOR, { seq: first.seq, note: "Wrong" });

  expect(await list({})).toEqual(["second", "first superseded retired expired"]);
  expect(await list({ state: "current" })).toEqual(["second"]);
  expect(await list({ asOf })).toEqual(["first"]);
  expect(await read(first.seq)).toMatchObject({ retired: { note: "Wrong" }, chain: [{ id: "first" }, { id: "second" }] });
  expect(await read(first.seq, OPERATOR, asOf)).toMatchObject({ retired: null, chain: [{ id: "first" }] });
});

test("search takes beginnings and ids, and no syntax", async () => {
  const { store, list } = await open();
  await store("a-1", { text: "Earnings are due" });
  await store("b-1");
  expect(await list({ q: "earn" })).toEqual(["a-1"]);
  expect(await list({ q: "a-1" })).toEqual(["a-1"]);
  for (const q of ['"', "due OR spread", "words:(", "\0x", "*"]) expect(await list({ q })).toEqual([]);
});

test("a long list is paged, and a long chain is cut around the item", async () => {
  const { store, page, list, read } = await open();
  const seqs = [];
  for (let n = 0; n < 52; n++) seqs.push((await store(`v${n}`, n ? { supersedes: `v${n - 1}` } : {})).seq);
  expect(await list({ before: (await page({})).older ?? 0 })).toEqual(["v1 superseded", "v0 superseded"]);
  const middle = await read(seqs[25] ?? 0);
  expect(middle?.chain.map(({ seq }) => seq)).toEqual(seqs.slice(5, 46));
  expect(middle?.chainIsCut).toBe(true);
});

test("a trace shows each fate as it was, and a limited reader nothing of another account", async () => {
  const { desk, store, list, read } = await open();
  const mine = await store("mine");
  const theirs = await store("theirs", { account: "other" });
  const { id: snapshotId } = await desk.snapshot();
  await recall(desk.gate, AGENT, { account: ACCOUNT, snapshotId, query: "spread" });
  await deliverClaims(desk.gate, OPERATOR, {
    ...{ account: ACCOUNT, snapshotId, parentRequest: "r" },
    items: [{ id: "size", basis: "size", source: "sizer", text: "Their secret", account: "other" }],
  });
  const { id } = await desk.propose(buy(1), { snapshotId, requestId: "r", usedMemory: ["mine", "nothing"] });
  await recall(desk.gate, AGENT, { account: ACCOUNT, snapshotId, query: "too late" });
  await retireMemory(desk.gate, OPERATOR, { seq: mine.seq });

  const whole = (await readTrace(desk.db, OPERATOR, { id }))?.memory;
  expect(whole?.retrievals.filter(({ via }) => via !== "snapshot")).toMatchObject([
    {
      query: "spread",
      candidates: [
        { id: "mine", standing: "eligible", used: true },
        { id: "theirs", codes: ["other_account"] },
      ],
    },
    { parentRequest: "r", candidates: [{ id: "size", standing: "excluded", item: { excerpt: "Their secret" } }] },
  ]);
  expect(whole?.used).toMatchObject([{ id: "mine" }, { id: "nothing", standing: "excluded", item: null }]);

  const limited = await readTrace(desk.db, LIMITED, { id });
  expect(JSON.stringify(limited)).not.toMatch(/theirs|Their secret/);
  expect(limited?.memory.retrievals.at(-1)?.candidates).toMatchObject([{ id: "size", item: null }]);
  expect(await list({}, LIMITED)).toEqual(["mine retired"]);
  expect(await read(theirs.seq, LIMITED)).toBeNull();
  await expect(list({ account: "other" }, LIMITED)).rejects.toMatchObject({ code: "forbidden" });
  expect((await read(mine.seq, LIMITED))?.uses).toMatchObject([{ id, standing: "eligible" }]);
  expect((await read(mine.seq, { ...LIMITED, accounts: ["other"] }))?.uses).toEqual([]);
});
