// @module-tag slow
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findEvents } from "@/db/log";
import { replayOnAccount } from "@/db/rebuild";
import { accounts } from "@/db/schema";
import { type GroupTotals, totalsOf } from "@/lib/core/groups/totals";
import { groupLimitsSchema } from "@/lib/core/rules/group-limits";
import type { AccountState } from "@/lib/core/state/account-state";
import { openScratch } from "@/testing/doors/scratch";
import { openForTest, temporaryPath } from "@/testing/support/database";
import { loadPastMembers } from "./past-members";

const LIMITS = groupLimitsSchema.parse({});
const WINDOW = 8;

async function demoData(): Promise<string> {
  const scratch = openScratch();
  await scratch.json("demo", "--decisions", "200");
  return join(scratch.dir, "data", "countersign.db");
}

async function format1Data(): Promise<string> {
  const location = temporaryPath();
  cpSync(join(process.cwd(), "testing/formats/1/data/countersign.db"), location);
  return location;
}

test.each([
  ["the demo", demoData],
  ["a log of format 1", format1Data],
])("in %s, a fold from a recorded world gives the exposure that a fold of the whole log does", async (_, makeData) => {
  const db = await openForTest(await makeData(), { onProgress() {} });
  const members = (await db.orm.select().from(accounts)).flatMap(({ evidence, state }) => (evidence === "replay" ? [] : state));
  const sidesOf = ({ long, short }: GroupTotals): string => `${long} ${short}`;
  const states = new Map<string, AccountState>();
  const expected = new Map<number, string>();
  for (const event of await findEvents(db, {})) {
    if (event.type === "decision.proposed") {
      const opened = members.flatMap(({ config }) => states.get(config.id) ?? []);
      expected.set(event.seq, sidesOf(totalsOf(opened, LIMITS)));
    }
    await replayOnAccount(db, states, event);
  }

  const seqs = [...expected.keys()];
  const found = new Map<number, string>();
  for (let start = 0; start < seqs.length; start += WINDOW) {
    const window = seqs.slice(start, start + WINDOW);
    const past = await loadPastMembers(db, members, LIMITS, window, 100_000);
    for (const seq of window) {
      past?.moveTo(seq);
      if (past) found.set(seq, sidesOf(past.othersThan("")));
    }
  }
  expect(new Set(expected.values()).size).toBeGreaterThan(10);
  expect(found).toEqual(expected);
});
