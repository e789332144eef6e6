import { afterAll, beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { listAccounts } from "@/lib/features/accounts/list-accounts";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { readTrace } from "../trace/trace";
import { decisionFilterSchema, listDecisions } from "./list-decisions";

const clock = virtualClock(Date.parse("2026-03-02T15:00:00Z"));
const desk = await openDesk({ location: ":memory:", clock, publicUrl: () => "http://127.0.0.1" });
const ONLY_B = { name: "analyst-1", role: "analyst", accounts: ["B"] } as const;

async function decide(account, requestId, action, rationale?) {
  const { id: snapshotId } = await takeSnapshot(desk.gate, COMMAND_LINE, { account });
  await propose(desk.gate, COMMAND_LINE, proposalSchema.parse({ account, snapshotId, requestId, action, rationale }));
  clock.advanceMs(60_000);
}

const list = (filter, actor = COMMAND_LINE) => listDecisions(desk.db, actor, parseInput(decisionFilterSchema, filter));
const found = async (filter, actor?) => (await list(filter, actor)).items.map((row) => row.requestId);

beforeAll(async () => {
  await desk.paper.setQuote({ symbol: "X", bid: "10", ask: "10" });
  for (const id of ["A", "B"]) {
    await openAccount(desk, COMMAND_LINE, { venue: "paper", id, cash: "100", mandate: mandateSchema.parse({ symbols: ["X"] }) });
  }
  await decide("A", "r1", { type: "order", symbol: "X", side: "buy", qty: 1 }, "Café sales are NOT slowing");
  await decide("A", "r2", { type: "order", symbol: "X", side: "buy", qty: 50 });
  await decide("B", "r3", { type: "no_trade", reason: "sales look flat" });
});
afterAll(() => desk.close());

test("pages run newest first, with no decision lost or repeated", async () => {
  const first = await list({ limit: "2" });
  const second = await list({ limit: "2", cursor: first.nextCursor });
  expect([...first.items, ...second.items].map((row) => row.requestId)).toEqual(["r3", "r2", "r1"]);
  expect(second.nextCursor).toBeNull();
});

test("filters narrow by verdict, reason and time", async () => {
  expect(await found({ verdict: "no_trade" })).toEqual(["r3"]);
  expect(await found({ code: "insufficient_capital" })).toEqual(["r2"]);
  expect(await found({ from: "2026-03-02T10:01:00-05:00", to: "2026-03-02T15:02:00Z" })).toEqual(["r2"]);
});

test("two filters find the decisions that meet both", async () => {
  expect(await found({ symbol: "X", code: "insufficient_capital", mandateVersion: "1" })).toEqual(["r2"]);
});

test("search finds beginnings of words in rationales and reasons, whatever their case or accents", async () => {
  expect(await found({ q: "SALE" })).toEqual(["r3", "r1"]);
  expect(await found({ q: "cafe slow" })).toEqual(["r1"]);
});

test("search text is never query syntax", async () => {
  expect(await found({ q: "sales NOT slowing" })).toEqual(["r1"]);
  for (const q of ['"', "words:sales", "(flat OR", "*", "a\0b"]) expect(await found({ q })).toEqual([]);
});

test("someone limited to one account sees nothing of another", async () => {
  expect(await found({}, ONLY_B)).toEqual(["r3"]);
  expect(await listAccounts(desk.db, ONLY_B)).toEqual([{ id: "B", evidence: "paper" }]);
  await expect(list({ account: "A" }, ONLY_B)).rejects.toMatchObject({ code: "forbidden" });
  const { id } = (await list({ account: "A" })).items[0];
  expect(await readTrace(desk.db, COMMAND_LINE, { id })).toMatchObject({ record: { verdict: "rejected" } });
  expect(await readTrace(desk.db, ONLY_B, { id })).toBeNull();
});
