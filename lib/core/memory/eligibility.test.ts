import { expect, test } from "vitest";
import { type Candidate, judgeItem } from "./eligibility";
import { EXCLUSION_CODES, type StoredItem } from "./item";
import { forClaims, type Viewpoint } from "./viewpoint";

const [BEFORE, CUTOFF, AFTER] = ["2026-01-05T14:00:00.000Z", "2026-01-05T15:00:00.000Z", "2026-01-05T15:00:00.001Z"];
const VIEW: Viewpoint = {
  account: "A",
  venue: "north",
  mandateVersion: 2,
  portfolio: "p",
  symbols: ["X"],
  cutoff: CUTOFF,
  cutoffSeq: 10,
  excludesForeign: true,
};
const BOUND = { account: "A", venue: "north", symbol: "X", mandateVersion: 2, snapshotId: "s" };

const candidate = (item: Partial<StoredItem> = {}, facts: Partial<Candidate> = {}): Candidate => ({
  item: {
    seq: 5,
    id: "m",
    kind: "lesson",
    text: "t",
    source: "s",
    observedAt: BEFORE,
    recordedAt: BEFORE,
    recordedBy: "k",
    ...BOUND,
    ...item,
  },
  portfolio: "p",
  successors: [],
  retiredSeq: null,
  writerAccounts: ["A"],
  ...facts,
});
const claim = (item: Partial<StoredItem>, facts?: Partial<Candidate>) =>
  judgeItem(
    candidate({ kind: undefined, parentRequest: "r", seq: 99, observedAt: AFTER, ...item }, facts),
    forClaims(VIEW, "r", AFTER),
  );

test.each([
  ["other_account", candidate({ account: "B" })],
  ["other_venue", candidate({ venue: "south" })],
  ["other_symbol", candidate({ symbol: "Y" })],
  ["obsolete_mandate", candidate({ mandateVersion: 1 })],
  ["stale_portfolio", candidate({}, { portfolio: "q" })],
  ["superseded", candidate({}, { successors: [{ seq: 10, observedAt: CUTOFF, writerAccounts: null }] })],
  ["expired", candidate({ effectiveUntil: CUTOFF })],
  ["not_yet_effective", candidate({ effectiveFrom: AFTER })],
  ["after_cutoff", candidate({ observedAt: AFTER })],
  ["after_cutoff", candidate({ seq: 11 })],
  ["retired", candidate({}, { retiredSeq: 10 })],
  ["other_agent", candidate({}, { writerAccounts: ["B"] })],
])("one broken dependency gives %s alone", (code, each) => {
  expect(judgeItem(each, VIEW)).toMatchObject({ standing: "excluded", codes: [code] });
});

test("what holds exactly at the cutoff is eligible, whatever happened to it later", () => {
  const successors = [
    { seq: 11, observedAt: BEFORE, writerAccounts: null },
    { seq: 9, observedAt: AFTER, writerAccounts: null },
    { seq: 8, observedAt: BEFORE, writerAccounts: ["B"] },
  ];
  const edge = candidate(
    { seq: 10, observedAt: CUTOFF, effectiveFrom: CUTOFF, effectiveUntil: AFTER },
    { successors, retiredSeq: 12 },
  );
  expect(judgeItem(edge, VIEW)).toEqual({ seq: 10, standing: "eligible", codes: [] });
});

test("every code that applies is given", () => {
  const item = {
    account: "B",
    venue: "south",
    symbol: "Y",
    mandateVersion: 1,
    seq: 11,
    effectiveFrom: AFTER,
    effectiveUntil: BEFORE,
  };
  const { codes } = judgeItem(
    candidate(item, {
      portfolio: "q",
      successors: [{ seq: 1, observedAt: BEFORE, writerAccounts: null }],
      retiredSeq: 1,
      writerAccounts: ["B"],
    }),
    VIEW,
  );
  expect(EXCLUSION_CODES.filter((code) => !codes.includes(code))).toEqual(["repeated", "unbound", "other_request"]);
});

test("two unknown portfolios are not the same portfolio", () => {
  expect(judgeItem(candidate({}, { portfolio: null }), { ...VIEW, portfolio: null }).codes).toEqual(["stale_portfolio"]);
});

test("only a newer item that stands, with the same text and bindings, makes a repeat", () => {
  const codesBeside = (other: Partial<StoredItem>) => judgeItem(candidate(), VIEW, [candidate({ seq: 6, ...other })]).codes;
  expect(codesBeside({})).toEqual(["repeated"]);
  for (const other of [
    { seq: 4 },
    { seq: 11 },
    { text: "u" },
    { symbol: undefined },
    { effectiveUntil: CUTOFF },
    { kind: "decision" as const },
  ]) {
    expect(codesBeside(other)).toEqual([]);
  }
});

test("a prior decision and a mixed claim are context only, unless excluded", () => {
  expect(judgeItem(candidate({ kind: "decision" }), VIEW).standing).toBe("contextOnly");
  expect(judgeItem(candidate({ kind: "decision", account: "B" }), VIEW).standing).toBe("excluded");
  expect(claim({ basis: "mixed", account: undefined, parentRequest: undefined }).standing).toBe("contextOnly");
  expect(claim({ basis: "mixed", account: "B" }).codes).toEqual(["other_account"]);
});

test("a market claim depends only on symbol, venue and time", () => {
  expect(claim({ basis: "market", account: "B", mandateVersion: 9, parentRequest: "q" }, { portfolio: null }).codes).toEqual([]);
  expect(claim({ basis: "market", venue: "south", symbol: "Y", effectiveUntil: AFTER }).codes).toEqual([
    "other_venue",
    "other_symbol",
    "expired",
  ]);
});

test.each(["account", "size"] as const)("a claim of basis %s needs all four bindings, and its own request", (basis) => {
  expect(claim({ basis }).standing).toBe("eligible");
  expect(claim({ basis, parentRequest: "q" }).codes).toEqual(["other_request"]);
  for (const field of ["account", "mandateVersion", "snapshotId", "parentRequest"]) {
    expect(claim({ basis, [field]: undefined }).codes).toEqual(["unbound"]);
  }
});
