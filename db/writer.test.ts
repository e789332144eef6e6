import { expect, test } from "vitest";
import { hashEvent, newEvent } from "@/lib/core/events/events";
import { GENESIS_HASH } from "@/lib/core/hash";
import { iso, virtualClock } from "@/lib/core/time";
import { openForTest } from "@/testing/support/database";
import { readEvents } from "./log";
import { Writer } from "./writer";

async function openWriter() {
  const db = await openForTest();
  const clock = virtualClock(5000);
  const writer = new Writer(db, clock);
  const append = (name, fields) => {
    const events = [newEvent("key.revoked", iso(0), { keyId: "key-1", name, by: "operator-1" })];
    return writer.append({ account: null, version: 0, events, statements: [], ...fields });
  };
  return { clock, append, stored: () => readEvents(db, 0, 100) };
}

test("each event's hash is hashEvent of what is stored, and the next event names it", async () => {
  const { append, stored } = await openWriter();
  await Promise.all(['a "quote" and a \\', "é 😀 \u2028", "two\nlines"].map((name) => append(name)));
  await append("in a later commit", { account: "main" });
  const events = await stored();
  expect(events.map(({ seq }) => seq)).toEqual([1, 2, 3, 4]);
  expect(events.map(({ hash }) => hash)).toEqual(events.map(hashEvent));
  expect(events.map(({ prev }) => prev)).toEqual([GENESIS_HASH, ...events.slice(0, -1).map(hashEvent)]);
});

test("the log's time stands still while the clock is set back", async () => {
  const { clock, append, stored } = await openWriter();
  for (const ms of [5000, 1000, 6000]) {
    clock.setMs(ms);
    await append("key");
  }
  expect((await stored()).map(({ at }) => at)).toEqual([5000, 5000, 6000].map(iso));
});

test("events computed from another version of the account are turned back, and the rest of the batch lands", async () => {
  const { append, stored } = await openWriter();
  expect(await Promise.all([append("stale", { account: "main", version: 3 }), append("kept")])).toEqual([false, true]);
  expect(await stored()).toMatchObject([{ seq: 1, body: { name: "kept" } }]);
});

const circular = [];
circular.push(circular);

test.for([
  ["half of a surrogate pair", "\ud800", {}],
  ["a value that holds itself", circular, {}],
  ["a number that JSON lacks", Number.NaN, {}],
  ["a projection that throws", "", { events: [newEvent("decision.proposed", iso(0), { decisionId: "d" })] }],
  ["SQL that fails", "", { statements: [{ sql: "DELETE FROM nowhere", args: [] }] }],
  ["a value that SQL does not take", "", { statements: [{ sql: "SELECT ?", args: [{}] }] }],
])("an append with %s fails alone", async ([, name, fields]) => {
  const { append, stored } = await openWriter();
  const results = await Promise.allSettled([append("before"), append(name, fields), append("after")]);
  expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await stored()).toMatchObject([
    { seq: 1, body: { name: "before" } },
    { seq: 2, body: { name: "after" } },
  ]);
});

test("small appends are stored before a large one that came first, but cannot keep it waiting for ever", async () => {
  const { append, stored } = await openWriter();
  const large = { statements: [{ sql: "INSERT INTO contents (hash, deflated) VALUES ('a', ?)", args: [Buffer.alloc(100_000)] }] };
  const appendMany = async () => {
    for (let count = 0; count < 40; count++) await append("small");
  };
  await Promise.all([append("large", large), appendMany()]);
  const place = (await stored()).findIndex(({ body }) => body.name === "large");
  expect(place).toBeGreaterThan(0);
  expect(place).toBeLessThan(40);
});
