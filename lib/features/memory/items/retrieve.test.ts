// @module-tag slow
import { gte } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryItems } from "@/db/schema";
import { type EventBodies, newEvent } from "@/lib/core/events/events";
import { judgeItem } from "@/lib/core/memory/eligibility";
import { fateOf, type MemoryItem } from "@/lib/core/memory/item";
import type { Viewpoint } from "@/lib/core/memory/viewpoint";
import { openTestDesk } from "@/testing/support/desk";
import { itemsWhere } from "./items";
import { MAX_EXCLUDED, retrieve } from "./retrieve";

const TIMES = ["2026-01-05T14:00:00.000Z", "2026-01-05T15:00:00.000Z", "2026-01-05T16:00:00.000Z"] as const;
const VIEW: Viewpoint = {
  account: "A",
  venue: "north",
  mandateVersion: 2,
  portfolio: "p",
  symbols: ["X"],
  cutoff: TIMES[1],
  cutoffSeq: 1e9,
  excludesForeign: false,
};

const recorded = (item: Partial<MemoryItem>, rest: Partial<EventBodies["memory.recorded"]> = {}) =>
  newEvent("memory.recorded", TIMES[0], {
    item: { id: "m", kind: "observation", source: "feed", text: "Spread tight", observedAt: TIMES[0], ...item },
    by: "test",
    ...rest,
  });

test("10,000 better matches that are ineligible do not crowd out the one that is eligible", async () => {
  const { db, store } = await openTestDesk();
  const faults = [
    { account: "B" },
    { venue: "south" },
    { symbol: "Y" },
    { mandateVersion: 1 },
    { snapshotId: "s" },
    { effectiveUntil: TIMES[1] },
    { effectiveFrom: TIMES[2] },
    { observedAt: TIMES[2] },
  ];
  await store.append([
    recorded({ id: "fits", text: "Late in a long and uneven day the spread was for once quite tight." }),
    ...Array.from({ length: 10_000 }, (_, n) => recorded({ id: `noise${n}`, ...faults[n % faults.length] })),
  ]);

  const judged = await retrieve(db, VIEW, { query: "spread tight", limit: 1 });

  expect(judged.filter(({ standing }) => standing === "eligible").map(({ item }) => item.id)).toEqual(["fits"]);
  expect(judged).toHaveLength(1 + 2 * MAX_EXCLUDED);
}, 60_000);

test("neither repeats nor prior decisions use up the limit", async () => {
  const { db, store } = await openTestDesk();
  await store.append([
    recorded({ id: "other", text: "Late in the day the spread was for once quite tight." }),
    ...Array.from({ length: 500 }, (_, n) => recorded({ id: `same${n}` })),
    ...Array.from({ length: 50 }, (_, n) => recorded({ id: `past${n}`, kind: "decision", text: `Spread tight ${n}` })),
  ]);
  const judged = await retrieve(db, VIEW, { query: "spread tight", limit: 2 });
  expect(judged.filter(({ standing }) => standing === "eligible").map(({ item }) => item.id)).toEqual(["same499", "other"]);
});

test("the SQL selects exactly what the pure function passes, among all items", async () => {
  const { db, store } = await openTestDesk();
  const rarely = <Value>(...values: Value[]) =>
    fc.oneof({ arbitrary: fc.constant(undefined), weight: 7 }, fc.constantFrom(...values));
  const item = fc.record({
    kind: fc.constantFrom("lesson" as const, "decision" as const),
    observedAt: fc.constantFrom(TIMES[0], ...TIMES),
    effectiveFrom: rarely(...TIMES),
    effectiveUntil: rarely(...TIMES),
    account: rarely("A", "B"),
    venue: rarely("north", "south"),
    symbol: rarely("X", "Y"),
    mandateVersion: rarely(1, 2),
    snapshotId: rarely("p", "q", "unknown"),
    writerAccounts: fc.constantFrom(null, ["A", "B"], ["B"]),
  });
  const rounds = fc.sample(
    fc.tuple(fc.array(item, { minLength: 15, maxLength: 15 }), fc.nat(14), fc.nat(13), fc.integer({ min: 8, max: 17 })),
    { seed: 4, numRuns: 80 },
  );
  const seen = new Set<string>();

  for (const [round, [items, retired, replaced, known]] of rounds.entries()) {
    const first = ((await db.get<{ seq: number }>("SELECT max(seq) AS seq FROM events"))?.seq ?? 0) + 1;
    await store.append([
      ...items.map(({ writerAccounts, ...each }, n) =>
        recorded(
          { ...each, id: `${round}-${n}`, text: `round${round}` },
          {
            writerAccounts,
            portfolio: each.snapshotId === "unknown" ? undefined : each.snapshotId,
            supersedesSeq: n === replaced + 1 ? first + replaced : undefined,
          },
        ),
      ),
      newEvent("memory.retired", TIMES[0], { itemSeq: first + retired, by: "test" }),
    ]);
    const view = { ...VIEW, cutoffSeq: first + known, portfolio: round % 5 === 0 ? null : "p", excludesForeign: round % 2 === 0 };
    const all = await itemsWhere(gte(memoryItems.seq, first))(db);
    const expected = all.map((each) => judgeItem(each, view, all));
    const search = (limit: number) => retrieve(db, view, { query: `round${round}`, limit });

    expect((await search(15)).map(fateOf).sort((a, b) => a.seq - b.seq)).toEqual(expected);
    // With no room for what passes, exactly the excluded are left.
    expect((await search(0)).map(fateOf).sort((a, b) => a.seq - b.seq)).toEqual(expected.filter(({ codes }) => codes.length > 0));
    for (const { codes } of expected) for (const code of codes) seen.add(code);
  }
  expect(seen.size).toBe(12);
}, 30_000);

test.each(['spread" OR', "spread NEAR(", "words: -spread*", "spread\0", "SPREADS"])(
  "the query %j is only words",
  async (query) => {
    const { db, store } = await openTestDesk();
    await store.append([recorded({})]);
    expect(await retrieve(db, VIEW, { query })).toMatchObject([{ standing: "eligible" }]);
    expect(await retrieve(db, VIEW, { query: '"*(' })).toEqual([]);
  },
);
