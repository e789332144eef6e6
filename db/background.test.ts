import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { openForTest, SHARED_DATABASES, temporaryPath } from "@/testing/support/database";
import { claimLease, LEASE_MS, releaseLease } from "./background";

describe.each(SHARED_DATABASES)("in %s", (_, url) => {
  async function contest() {
    const location = url ?? temporaryPath();
    const dbs = { a: await openForTest(location), b: await openForTest(location) };
    const name = randomUUID();
    return {
      claim: (holder, nowMs, standIn = false) => claimLease(dbs[holder[0]], { name, holder, standIn }, nowMs),
      release: (holder) => releaseLease(dbs[holder], { name, holder, standIn: false }),
    };
  }

  test("of many that claim a lease at once, one gets it", async () => {
    const { claim } = await contest();
    const holders = ["a1", "b1", "a2", "b2", "a3", "b3"];
    const held = await Promise.all(holders.map((holder) => claim(holder, 0)));
    expect(held.filter(Boolean)).toHaveLength(1);
    for (const [index, holder] of holders.entries()) expect(await claim(holder, 1)).toBe(held[index]);
  });

  test("a lease lasts from its latest renewal, and its old holder cannot take it back", async () => {
    const { claim } = await contest();
    expect([await claim("a", 0), await claim("a", 500)]).toEqual([true, true]);
    expect(await claim("b", 499 + LEASE_MS)).toBe(false);
    expect(await claim("b", 500 + LEASE_MS)).toBe(true);
    expect(await claim("a", 501 + LEASE_MS)).toBe(false);
  });

  test("only its holder can release it", async () => {
    const { claim, release } = await contest();
    await claim("a", 0);
    await release("b");
    expect(await claim("b", 1)).toBe(false);
    await release("a");
    expect(await claim("b", 1)).toBe(true);
  });

  test("a stand-in gives way at once, but not to another stand-in", async () => {
    const { claim } = await contest();
    await claim("a", 0, true);
    expect([await claim("b2", 1, true), await claim("b", 2), await claim("a", 3, true)]).toEqual([false, true, false]);
  });

  test("a lease dated by a clock far ahead does not stop the work, and a small difference is borne", async () => {
    const { claim } = await contest();
    await claim("a", 100 * LEASE_MS);
    expect([await claim("b", 99 * LEASE_MS), await claim("b", 0)]).toEqual([false, true]);
  });
});
