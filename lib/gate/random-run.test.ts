// @module-tag slow
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { loadDecisionRecord, loadPolicyInput, loadSnapshotRecord } from "@/db/decision-record";
import { judge } from "@/lib/core/policy/judge";
import { quantitiesOf } from "@/lib/core/world/figures";
import { ACCOUNT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { answerHold } from "./decide/approve";
import { halt, resume } from "./operate/halt";
import { syncAccount } from "./reconcile/sync";

const MANDATE = {
  onBreach: "resize",
  allowShort: true,
  maxPositionQty: 40,
  approvalNotional: 2500,
  maxEntriesPerWeek: 12,
  duplicateWindowSeconds: 5,
};

const STEPS = {
  propose: (desk, { symbol, side, qty }) => desk.propose({ type: "order", symbol, side, qty }),
  close: (desk, { symbol }) => desk.propose({ type: "close", symbol }),
  outsideFill: (desk, { symbol, side, qty }) => desk.paper.fill(ACCOUNT, { symbol, side, qty: String(qty), price: "100" }),
  async fillWhileThinking(desk, { symbol, side, qty }) {
    const { id } = await desk.snapshot();
    await STEPS.outsideFill(desk, { symbol, side, qty });
    await desk.propose({ type: "order", symbol, side, qty }, { snapshotId: id });
  },
  async timeOut(desk, terms) {
    const restore = desk.intercept((venue) => ({
      async submit(order, signal) {
        if (terms.either) await venue.submit(order, signal);
        throw new Error("timed out");
      },
    }));
    await STEPS.propose(desk, terms);
    restore();
  },
  async answerHolds(desk, { either }) {
    for (const [id, { fingerprint }] of Object.entries((await desk.gate.load(ACCOUNT)).holds)) {
      await answerHold(desk.gate, OPERATOR, id, { fingerprint, approve: either }).catch((error) => {
        if (!["state_unavailable", "not_held"].includes(error.code)) throw error;
      });
    }
  },
  async proposeWhileHalted(desk, terms) {
    await halt(desk.gate, OPERATOR, { level: terms.either ? "full" : "pause" });
    await STEPS.propose(desk, terms);
    await resume(desk.gate, OPERATOR, {});
  },
  moveQuote: (desk, { symbol, qty }) => desk.paper.setQuote({ symbol, bid: String(85 + qty), ask: `${85 + qty}.05` }),
  async wait(desk) {
    desk.clock.advanceMs(31_000);
    await syncAccount(desk.gate, ACCOUNT);
  },
};

const step = fc.record({
  name: fc.constantFrom(...Object.keys(STEPS)),
  symbol: fc.constantFrom("ACME", "BOLT"),
  side: fc.constantFrom("buy", "sell"),
  qty: fc.integer({ min: 1, max: 30 }),
  either: fc.boolean(),
});

async function recomputedVerdicts(desk) {
  const verdicts = [];
  // Another desk has none of this one's caches, so it works from the file alone.
  const { db } = await desk.openAnother();
  for (const { body } of await desk.events("decision.judged")) {
    const { proposed } = await loadDecisionRecord(db, body.decisionId);
    const { verdict, codes, checks, plan } = body;
    expect(judge(await loadPolicyInput(db, proposed, body))).toEqual({ verdict, codes, checks, plan });
    verdicts.push(verdict);
  }
  return verdicts;
}

test("after any run every verdict recomputes, the books agree, and a second sync appends nothing", async () => {
  const verdicts = [];
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 25 }), async (steps) => {
      const desk = await openTestDesk({ mandate: MANDATE, feeBps: 5 });
      for (const { name, ...terms } of steps) await STEPS[name](desk, terms);
      await STEPS.wait(desk);
      const { length } = await desk.events();
      await syncAccount(desk.gate, ACCOUNT);
      expect((await desk.events()).slice(length)).toEqual([]);

      verdicts.push(...(await recomputedVerdicts(desk)));
      const { world } = await loadSnapshotRecord(desk.db, (await desk.snapshot()).id);
      const { cash, positions } = await desk.paper.ledger(ACCOUNT);
      expect({ cash: world.portfolio.cash, positions: quantitiesOf(world) }).toEqual({ cash, positions });
      expect(await desk.events("portfolio.adopted")).toEqual([]);
      expect(await checkDatabase(desk.db)).toMatchObject({ ok: true, problems: [] });
    }),
    { seed: 1, numRuns: 8, endOnFailure: true },
  );
  expect(new Set(verdicts)).toEqual(new Set(["allowed", "resized", "held", "rejected", "abstained"]));
});
