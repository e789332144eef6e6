import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hashEvent } from "@/lib/core/events/events";
import { openScratch } from "@/testing/doors/scratch";
import { openForTest } from "@/testing/support/database";
import { buy, openTestDesk } from "@/testing/support/desk";
import { LIFTS, liftEvent, storedEventOf } from "./decode";
import { eventsOfDecision, findEventRows, findEvents } from "./log";

/** Stands for a later release, until the returned function is called. */
function withLifts(lifts: typeof LIFTS): () => void {
  const before = { ...LIFTS };
  for (const [type, added] of Object.entries(lifts)) LIFTS[type] = [...(before[type] ?? []), ...added];
  const undo = () => {
    for (const type of Object.keys(lifts)) LIFTS[type] = before[type];
  };
  onTestFinished(undo);
  return undo;
}

const annotate = (body) => ({ ...body, note: "lifted" });

test("a body goes through each lift after its own version, and no other", () => {
  withLifts({ "test.event": [({ a }) => ({ b: a + 1 }), ({ b }) => ({ c: b * 10 })] });
  const lifted = (body) => liftEvent({ seq: 7, type: "test.event", body }).body;
  expect([lifted({ v: 1, a: 1 }), lifted({ v: 2, b: 5 }), lifted({ v: 3, c: 9 })]).toEqual([
    { v: 3, c: 20 },
    { v: 3, c: 50 },
    { v: 3, c: 9 },
  ]);
  expect(() => lifted({ v: 4 })).toThrow("Event 7 (test.event) has version 4, and this program reads it up to version 3.");
});

test("readers get old events lifted, new ones are written in the new version, and each row keeps its hash", async () => {
  const desk = await openTestDesk();
  const old = await desk.propose(buy(1));
  withLifts({ "decision.proposed": [(body) => ({ ...body, rationale: "lifted" })] });
  await desk.propose(buy(2), { rationale: "as written" });

  const types = ["decision.proposed"] as const;
  expect((await findEvents(desk.db, { types })).map(({ body }) => body.rationale)).toEqual(["lifted", "as written"]);
  expect((await eventsOfDecision(desk.db, old.id))[0].body.rationale).toBe("lifted");
  const stored = (await findEventRows(desk.db, { types })).map(storedEventOf);
  expect(stored[1].body.v).toBe(stored[0].body.v + 1);
  expect(stored.map(hashEvent)).toEqual(stored.map(({ hash }) => hash));
});

test("after a lift, an export holds the stored form, and the database, an old export and an old bundle verify", async () => {
  const scratch = openScratch();
  await scratch.json("demo", "--decisions", "1");
  const [before, after, bundle] = ["before.jsonl", "after.jsonl", "bundle.html"].map((name) => join(scratch.dir, name));
  const db = await openForTest(join(scratch.dir, "data", "countersign.db"));
  const [proposed] = await findEvents(db, { types: ["decision.proposed"], limit: 1 });
  await scratch.json("audit", "export", "--out", before);
  await scratch.json("audit", "bundle", proposed.body.decisionId, "--out", bundle);

  withLifts({ "snapshot.taken": [annotate], "decision.judged": [annotate] });

  await scratch.json("audit", "export", "--out", after);
  const eventLines = (file) =>
    readFileSync(file, "utf8")
      .split("\n")
      .filter((line) => line.startsWith('{"seq"'));
  expect(eventLines(before).length).toBeGreaterThan(0);
  expect(eventLines(after)).toEqual(eventLines(before));
  for (const file of [[], [before], [bundle]])
    expect(await scratch.json("audit", "verify", ...file)).toMatchObject({ verified: true });
});

test("the verifier of an export interprets the lifted form", async () => {
  const scratch = openScratch();
  await scratch.addAccount("main", 100);
  const file = join(scratch.dir, "export.jsonl");
  await scratch.json("audit", "export", "--out", file);
  withLifts({ "mandate.set": [(body) => ({ ...body, hash: "f".repeat(64) })] });
  expect((await scratch.run("audit", "verify", file)).out).toContain(`names content ${"f".repeat(64)}`);
});

test("an event from a later release is refused by readers, doctor and the verifier, with advice to upgrade", async () => {
  const scratch = openScratch();
  const goBack = withLifts({ "mandate.set": [annotate] });
  await scratch.addAccount("main", 100);
  const file = join(scratch.dir, "export.jsonl");
  await scratch.json("audit", "export", "--out", file);
  goBack();

  const db = await openForTest(join(scratch.dir, "data", "countersign.db"));
  await expect(findEvents(db, {})).rejects.toMatchObject({ code: "storage_unavailable" });
  for (const command of [["doctor"], ["audit", "verify", file]]) {
    expect(await scratch.run(...command)).toMatchObject({ status: 1, out: expect.stringContaining("Upgrade Countersign") });
  }
});
