import { expect, test } from "vitest";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { type EventBodies, newEvent } from "@/lib/core/events/events";
import { rememberSchema } from "@/lib/core/messages/memory";
import { addKey, type KeyRole, revokeKey } from "@/lib/features/access/keys";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { listMemory } from "../browse/list-memory";
import { readMemoryItem } from "../browse/read-item";
import { rememberTrade } from "../outcomes/remember-trade";
import { recall } from "./recall";
import { remember } from "./remember";
import { MAX_EXCLUDED } from "./retrieve";

const NOTE = { kind: "observation", source: "feed" } as const;
const STRANGER: Actor = { name: "agent-2", role: "agent", accounts: ["other"] };

async function setUp() {
  const desk = await openTestDesk({ mandate: { foreignMemory: "exclude" } });
  const mandate = { ...(await desk.gate.load(ACCOUNT)).mandate.rules, foreignMemory: "allow" as const };
  await openAccount(desk, COMMAND_LINE, { venue: "paper", id: "other", cash: "1000", mandate });
  const recorded = (id: string, by: string, rest?: Partial<EventBodies["memory.recorded"]>) =>
    newEvent("memory.recorded", desk.gate.now(), {
      item: { ...NOTE, id, text: `Spread ${id}`, observedAt: desk.gate.now() },
      by,
      ...rest,
    });
  return {
    desk,
    recorded,
    write: (actor: Actor, id: string, fields?: object) =>
      remember(desk.gate, actor, rememberSchema.parse({ ...NOTE, id, text: `Spread ${id}`, ...fields })),
    ask: (account = ACCOUNT, limit = 20) =>
      recall(desk.gate, { ...AGENT, accounts: [account] }, { account, query: "spread", limit }),
  };
}

test("an item that names only its author is judged by the key that had the name then", async () => {
  const { desk, recorded, ask } = await setUp();
  const store = (id: string, by: string) => desk.store.append([recorded(id, by)]);
  const keys: [string, KeyRole, string][] = [
    ["first", "agent", "other"],
    ["second", "agent", ACCOUNT],
    ["third", "agent", "other"],
    ["fourth", "operator", "other"],
  ];
  await store("keyless", "bot");
  for (const [id, role, account] of keys) {
    await addKey(desk.gate, COMMAND_LINE, { name: "bot", role, accounts: [account] });
    await store(id, "bot");
    await revokeKey(desk.gate, COMMAND_LINE, "bot");
  }
  await store("user", "admin@example.com");
  await store("command", COMMAND_LINE.name);
  await store("local", "local agent");

  const { eligible, excluded } = await ask();
  expect(eligible.toSorted()).toEqual(["command", "fourth", "local", "second", "user"]);
  expect(excluded).toEqual({ keyless: ["other_agent"], first: ["other_agent"], third: ["other_agent"] });
  expect((await ask("other")).excluded).toEqual({});
});

test("a foreign key that took over a name supersedes nothing for the account, in a recall or on the page", async () => {
  const { desk, write, ask } = await setUp();
  await write(AGENT, "old");
  const { seq } = await write({ ...STRANGER, name: AGENT.name }, "new", { supersedes: "old" });

  expect(await ask()).toMatchObject({ eligible: ["old"], excluded: { new: ["other_agent"] } });
  expect(await ask("other")).toMatchObject({ eligible: ["new"], excluded: { old: ["superseded"] } });
  const nowMs = desk.clock.nowMs();
  const lapses = async (account: string) =>
    (await listMemory(desk.db, OPERATOR, { account, nowMs })).items.map((item) => item.lapses);
  expect([await lapses(ACCOUNT), await lapses("other")]).toEqual([
    [["other_agent"], []],
    [[], ["superseded"]],
  ]);
  expect(await readMemoryItem(desk.db, OPERATOR, { seq, nowMs })).toMatchObject({ writerAccounts: ["other"] });
  const limited = await readMemoryItem(desk.db, { ...OPERATOR, accounts: [ACCOUNT] }, { seq, nowMs });
  expect(JSON.stringify(limited)).not.toContain('"other"');
});

test("foreign items crowd out neither the eligible nor the account's own excluded", async () => {
  const { desk, recorded, write, ask } = await setUp();
  const text = "Late in a long and uneven day the spread was for once quite tight.";
  await write(AGENT, "fits", { text });
  await write(AGENT, "elsewhere", { text, symbol: "ZINC" });
  await desk.store.append(
    Array.from({ length: 300 }, (_, n) => recorded(`n${n}`, STRANGER.name, { writerAccounts: STRANGER.accounts })),
  );

  const reply = await ask(ACCOUNT, 1);
  expect(reply).toMatchObject({ eligible: ["fits"], items: [{ text }], excluded: { elsewhere: ["other_symbol"] } });
  expect(Object.keys(reply.excluded)).toHaveLength(1 + MAX_EXCLUDED);
});

test("a foreign item with the id of the account's trade raises no flag", async () => {
  const { desk, write } = await setUp();
  await rememberTrade(desk.gate, AGENT, { account: ACCOUNT, trade: { id: "t1", symbol: "ACME", direction: "long", net: "1" } });
  await write(STRANGER, "t1");
  expect((await desk.propose(buy(1), { usedMemory: ["t1"] })).flags).toEqual([]);
});
