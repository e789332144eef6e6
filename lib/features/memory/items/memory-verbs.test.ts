import { expect, test } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { viewpointOf } from "@/lib/core/memory/viewpoint";
import { claimsSchema, rememberSchema } from "@/lib/core/messages/memory";
import { mandateSchema } from "@/lib/core/rules";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { ACCOUNT, AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { deliverClaims } from "./deliver-claims";
import { judgeUsed } from "./judge";
import { requireOwnSnapshot } from "./own-snapshot";
import { recall } from "./recall";
import { remember, retireMemory } from "./remember";

const RIVAL: Actor = { name: "agent-2", role: "agent", accounts: ["other"] };
const ITEM = { id: "m", kind: "observation", source: "feed", text: "The spread is tight.", account: ACCOUNT };

async function setUp() {
  const desk = await openTestDesk({ mandate: { maxPositionQty: "8" } });
  const { gate } = desk;
  await openAccount(desk, COMMAND_LINE, {
    venue: "paper",
    id: "other",
    cash: "777",
    mandate: mandateSchema.parse({ symbols: ["ACME"] }),
  });
  return {
    desk,
    gate,
    write: async (fields = {}, actor = AGENT, through = gate) =>
      remember(through, actor, parseInput(rememberSchema, { ...ITEM, ...fields })),
    ask: (snapshotId?: string, actor = AGENT) => recall(gate, actor, { account: ACCOUNT, snapshotId, query: "spread" }),
    hand: (snapshotId: string, parentRequest: string, ...items: object[]) =>
      deliverClaims(
        gate,
        AGENT,
        claimsSchema.parse({
          account: ACCOUNT,
          snapshotId,
          parentRequest,
          items: items.map((item) => ({ source: "research", text: "The spread allows 6.", ...item })),
        }),
      ),
  };
}

test("a repeat is answered from the record, also in a race between processes, and other content is refused", async () => {
  const { desk, write } = await setUp();
  const other = await desk.openAnother();
  const { version } = await desk.gate.load(ACCOUNT);
  for (const account of [ACCOUNT, undefined]) {
    const results = await Promise.all([write({ account }), write({ account }), write({ account }, AGENT, other.gate)]);
    expect(results.filter(({ replayed }) => !replayed)).toHaveLength(1);
  }
  desk.clock.advanceMs(1000);
  expect(await write()).toMatchObject({ replayed: true });
  await expect(write({ text: "Wide." })).rejects.toMatchObject({ code: "already_exists" });
  expect(await desk.events("memory.recorded")).toHaveLength(2);
  expect((await desk.gate.load(ACCOUNT)).version).toBe(version);
});

test.each([
  [{ account: "other" }, "forbidden"],
  [{ account: undefined, kind: "lesson" }, "forbidden"],
  [{ account: undefined, mandateVersion: 1 }, "invalid_input"],
  [{ mandateVersion: 2 }, "invalid_input"],
  [{ snapshotId: "none" }, "not_found"],
  [{ supersedes: "m" }, "forbidden"],
  [{ text: " " }, "invalid_input"],
  [{ observedAt: "yesterday" }, "invalid_input"],
  [{ effectiveUntil: "9999-12-31T23:00:00-05:00" }, "invalid_input"],
  [{ effectiveFrom: "2026-01-05T15:00:00Z", effectiveUntil: "2026-01-05T16:00:00+02:00" }, "invalid_input"],
])("an agent's item with %j is refused as %s", async (fields, code) => {
  const { desk, write } = await setUp();
  await expect(write(fields)).rejects.toMatchObject({ code });
  expect(await desk.events("memory.recorded")).toEqual([]);
});

test("an agent learns nothing of another account's items or snapshots, though the record has them", async () => {
  const { desk, gate, write, ask } = await setUp();
  const errorOf = (fields: object) => write(fields).catch((error) => error.message);
  const theirs = await takeSnapshot(gate, RIVAL, { account: "other" });
  await write({ id: "theirs", account: "other" }, RIVAL);
  await write({ id: "shared", account: undefined, text: "Volume is thin." }, RIVAL);

  expect(await errorOf({ supersedes: "theirs" })).toBe(await errorOf({ supersedes: "nobody's" }));
  expect(await errorOf({ snapshotId: theirs.id })).toBe(await errorOf({ snapshotId: "none" }));
  expect(await errorOf({ account: undefined, supersedes: "shared" })).toMatch(/only if you wrote it/);
  const { id } = await desk.snapshot();
  expect(await ask(id, { ...AGENT, accounts: null })).toEqual({
    status: "no_eligible_memory",
    eligible: [],
    contextOnly: [],
    excluded: {},
    items: [],
  });
  expect((await ask(id, OPERATOR)).excluded).toEqual({ theirs: ["other_account"] });
  expect((await desk.events("memory.recalled"))[0]?.body.fates).toMatchObject([{ codes: ["other_account"] }]);
  expect(await write({ id: "theirs" })).toMatchObject({ replayed: false });
});

test("an earlier snapshot keeps what was known then, through supersession, a fill and retirement", async () => {
  const { desk, gate, write, ask } = await setUp();
  await write({ id: "old" });
  await write({ id: "cash", text: "Enough to pay the spread\0.", snapshotId: (await desk.snapshot()).id });
  const before = await desk.snapshot();
  const { seq } = await write({ id: "new", text: "The spread is wide.", supersedes: "old" });
  await desk.propose(buy(1));
  await gate.idle();
  expect(await ask()).toMatchObject({
    eligible: ["new"],
    excluded: { old: ["superseded"], cash: ["stale_portfolio"] },
    items: [{ id: "new" }],
  });

  await expect(retireMemory(gate, AGENT, { seq })).rejects.toMatchObject({ code: "forbidden" });
  await expect(retireMemory(gate, { ...OPERATOR, accounts: ["other"] }, { seq })).rejects.toMatchObject({ code: "not_found" });
  await retireMemory(gate, OPERATOR, { seq });
  await retireMemory(gate, OPERATOR, { seq });

  expect(await desk.events("memory.retired")).toHaveLength(1);
  expect(await ask()).toMatchObject({ status: "no_eligible_memory", excluded: { new: ["retired"] } });
  expect(await ask(before.id)).toMatchObject({ eligible: ["old", "cash"], excluded: { new: ["after_cutoff"] } });
  expect((await checkDatabase(desk.db)).problems).toEqual([]);
});

test("market facts travel, account conclusions do not, and the reply has the receiver's capacity", async () => {
  const { desk, gate, hand, ask } = await setUp();
  const theirs = {
    account: "other",
    mandateVersion: 1,
    parentRequest: "q",
    snapshotId: (await takeSnapshot(gate, RIVAL, { account: "other" })).id,
  };
  const { id } = await desk.snapshot();
  desk.clock.advanceMs(5000);
  const claims = [
    { id: "chart", basis: "market", text: "Above its range.", ...theirs },
    { id: "room", basis: "account", ...theirs },
    { id: "own", basis: "size", text: "Eight fit.", account: ACCOUNT, mandateVersion: 1, snapshotId: id, parentRequest: "r" },
  ];

  const reply = await hand(id, "r", ...claims);

  expect(reply).toMatchObject({
    eligible: ["chart", "own"],
    excluded: { room: ["other_account", "stale_portfolio", "other_request"] },
    capacity: { ACME: { buy: "8" } },
  });
  expect(JSON.stringify(reply)).not.toMatch(new RegExp(`"other"|allows 6|${theirs.snapshotId}`));
  expect(await hand(id, "r", ...claims)).toEqual(reply);
  await expect(hand(id, "r", { id: "fresh", basis: "market" }, { id: "own", basis: "market" })).rejects.toMatchObject({
    code: "already_exists",
  });
  expect(await desk.events("memory.recorded")).toHaveLength(3);
  expect((await ask()).excluded).toEqual({});
  expect((await checkDatabase(desk.db)).problems).toEqual([]);
});

test("a used id means this request's claim, then an item, then an older claim, and never another account's", async () => {
  const { desk, gate, write, hand } = await setUp();
  await write({ id: "both" });
  await write({ id: "theirs", account: "other" }, RIVAL);
  const { id } = await desk.snapshot();
  const own = { basis: "size", account: ACCOUNT, mandateVersion: 1, snapshotId: id, parentRequest: "r" };
  await hand(id, "r", { id: "both", basis: "size" }, { id: "own", ...own });
  const { world, mandate, taken } = await requireOwnSnapshot(desk.db, ACCOUNT, id);
  const used = (requestId: string) =>
    judgeUsed(desk.db, viewpointOf(ACCOUNT, { world, mandate }, taken.cutoffSeq), {
      ids: ["both", "own", "theirs", "own"],
      requestId,
      now: gate.now(),
    });

  const unknown = { id: "theirs", seq: null, standing: "excluded", codes: [] };
  expect(await used("r")).toMatchObject([{ codes: ["unbound"] }, { standing: "eligible" }, unknown]);
  expect(await used("next")).toMatchObject([{ standing: "eligible" }, { codes: ["other_request"] }, unknown]);
});
