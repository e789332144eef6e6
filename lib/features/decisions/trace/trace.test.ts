import { expect, test } from "vitest";
import { loadDecisionRecord } from "@/db/decision-record";
import { recomputeDecision } from "@/db/recompute";
import { answerHold } from "@/lib/gate/decide/approve";
import { observe } from "@/lib/gate/reconcile/observe";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { listDecisions } from "../list/list-decisions";
import { PIECE_CHARACTERS, readModelPiece, readModelText } from "./model-text";
import { recompute } from "./readable-decision";
import { review, reviewSchema } from "./review";
import { readTrace } from "./trace";

const REVIEWER = { name: "reviewer-1", role: "reviewer", accounts: null } as const;
const OUTSIDER = { ...REVIEWER, accounts: ["other"] };

test("an approved order keeps each judging's own state, and both recompute", async () => {
  const desk = await openTestDesk({ mandate: { approvalNotional: "1000" } });
  const { id, hold } = await desk.propose(buy(15));
  const next = await desk.propose(buy(1, "BOLT"));
  await answerHold(desk.gate, OPERATOR, id, { fingerprint: hold?.fingerprint ?? "", approve: true });

  const trace = await readTrace(desk.db, REVIEWER, { id });
  expect(trace?.judgings.map(({ state }) => state.find(({ key }) => key === "cash")?.now?.value)).toEqual(["10000", "9900"]);
  expect(trace).toMatchObject({ previous: null, next: next.id });
  expect(await recompute(desk.db, REVIEWER, { id })).toMatchObject([
    { occasion: "proposal", verdict: "held", agrees: true },
    { occasion: "approval", verdict: "allowed", agrees: true },
  ]);
});

test("recomputing names exactly where a record differs, and a policy version that it cannot run", async () => {
  const desk = await openTestDesk({ mandate: { maxPositionQty: "10" } });
  const record = await loadDecisionRecord(desk.db, (await desk.propose(buy(5))).id);
  const check = record?.judged.checks.find(({ code }) => code === "position_quantity");
  if (!record || !check) throw new Error("The rule was not recorded.");
  check.limit = "99";
  expect(await recomputeDecision(desk.db, record)).toMatchObject([
    { agrees: false, differences: [{ path: "checks.position_quantity.limit", recorded: "99", recomputed: "10" }] },
  ]);
  record.judged.policyVersion = 99;
  expect(await recomputeDecision(desk.db, record)).toMatchObject([
    { agrees: false, failure: expect.stringContaining("version 99") },
  ]);
});

test("a long prompt's pieces join to the whole, split no character, and are kept from other accounts", async () => {
  const desk = await openTestDesk();
  const prompt = `x${"😀".repeat(PIECE_CHARACTERS)}y`;
  const { id } = await desk.propose(buy(1), { model: { name: "model-1", prompt } });
  const where = { id, part: "prompt" } as const;
  expect((await readTrace(desk.db, REVIEWER, { id }))?.model).toMatchObject([{ pieces: 3 }]);
  const pieces = await Promise.all([0, 1, 2].map((piece) => readModelPiece(desk.db, REVIEWER, { ...where, piece })));
  expect(pieces.join("")).toBe(prompt);
  expect(pieces.filter((piece) => /\p{Cs}/u.test(piece))).toEqual([]);
  await expect(readModelText(desk.db, OUTSIDER, where)).rejects.toMatchObject({ code: "not_found" });
  await expect(recompute(desk.db, OUTSIDER, { id })).rejects.toMatchObject({ code: "not_found" });
});

test("a review needs the role and the account, is marked once, and can be taken back", async () => {
  const desk = await openTestDesk();
  const { id } = await desk.propose(buy(1));
  const marked = async () => (await listDecisions(desk.db, REVIEWER, {})).items[0]?.reviewed;
  await expect(review(desk.gate, { ...REVIEWER, role: "analyst" }, { id, reviewed: true })).rejects.toMatchObject({
    code: "forbidden",
  });
  await expect(review(desk.gate, OUTSIDER, { id, reviewed: true })).rejects.toMatchObject({ code: "not_found" });
  expect(reviewSchema.safeParse({ id, note: "  " }).success).toBe(false);

  await Promise.all([1, 2].map(() => review(desk.gate, REVIEWER, { id, reviewed: true })));
  expect(await desk.events("decision.reviewed")).toMatchObject([{ body: { by: "reviewer-1" } }]);
  expect(await marked()).toBe(true);
  await review(desk.gate, REVIEWER, { id, reviewed: false, note: "Too soon." });
  expect(await marked()).toBe(false);
  expect(await desk.events("decision.noted")).toMatchObject([{ body: { note: "Too soon." } }]);
});

test("the list and the trace both say what followed the sending of a lost order", async () => {
  const desk = await openTestDesk();
  desk.intercept(() => ({ submit: async () => ({ outcome: "unknown", reason: "timed out" }) }));
  const { id } = await desk.propose(buy(2));
  const summaries = async () => [
    (await listDecisions(desk.db, REVIEWER, {})).items[0]?.summary,
    (await readTrace(desk.db, REVIEWER, { id }))?.record.summary,
  ];
  const sent = "Asked to buy 2 ACME. Every rule passed, so 2 were sent.";
  expect(await summaries()).toEqual(Array(2).fill(`${sent} The venue has not said what became of it.`));
  desk.clock.advanceMs(600_000);
  await observe(desk.gate, ACCOUNT);
  expect(await summaries()).toEqual(Array(2).fill(`${sent} It never reached the venue.`));
});
