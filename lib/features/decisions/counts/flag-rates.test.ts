import { afterAll, beforeAll, expect, test } from "vitest";
import { openDatabase } from "@/db/open";
import { projectEvent } from "@/db/views";
import { COMMAND_LINE } from "@/lib/core/actor";
import { FLAGS } from "@/lib/core/memory/item";
import { DAY_MS, iso } from "@/lib/core/time";
import { listChoices } from "../list/facets";
import { findDecisions } from "../list/find-decisions";
import { flagRates } from "./flag-rates";

const db = await openDatabase(":memory:");
const START = Date.parse("2026-03-02T12:00:00Z");
const LEVELS = { A: "paper", B: "paper", C: "replay", D: "simulation" };
const ONLY_B = { name: "analyst-1", role: "analyst", accounts: ["B"] } as const;

/** Each judgement is a mandate version and its flags. A later one stands for an approval or a retry. */
const DECISIONS = [
  { account: "A", agent: "one", model: "small", day: 0, judged: [[1, ["cadence", "invented_rule"]]] },
  { account: "A", agent: "one", model: "small", day: 0, judged: [[1, []]] },
  {
    account: "A",
    agent: "one",
    model: "large",
    day: 2,
    judged: [
      [2, ["cadence"]],
      [10, ["cadence"]],
    ],
  },
  { account: "A", agent: "two", day: 2, judged: [[3, []]] },
  { account: "B", agent: "two", model: "large", day: 2, judged: [[1, ["used_ineligible_memory"]]] },
  { account: "C", agent: "one", model: "small", day: 2, judged: [[1, ["cadence"]]] },
  ...Array.from({ length: 60 }, (_, n) => ({
    account: "D",
    agent: `bot-${n}`,
    day: n * 3,
    judged: [[1, n === 59 ? ["cadence"] : []]],
  })),
];

function eventsOf({ account, agent, model, day, judged }, index) {
  const decisionId = `d${index}`;
  const event = (type, body) => ({ seq: index + 1, type, account, body: { decisionId, ...body } });
  const proposal = {
    kind: "proposal",
    requestId: decisionId,
    action: { type: "no_trade" },
    agent,
    model: model && { name: model },
  };
  return [
    event("decision.proposed", { ...proposal, time: iso(START + day * DAY_MS), evidence: LEVELS[account] }),
    ...judged.map(([mandateVersion, flags]) =>
      event("decision.judged", { verdict: "no_trade", codes: [], summary: "", flags, mandateVersion }),
    ),
  ];
}

beforeAll(() =>
  db.commit([
    ...Object.entries(LEVELS).map((args) => ({ sql: "INSERT INTO accounts VALUES (?, ?, 1, '{}')", args })),
    ...DECISIONS.flatMap(eventsOf).flatMap(projectEvent),
  ]),
);
afterAll(() => db.close());

const figures = (tally) => [tally.decisions, ...FLAGS.map((flag) => tally[flag])];
const table = ({ rows }) => rows.map((row) => [[row.account, row.value].join(" ").trim(), ...figures(row)]);

test("flags are counted by agent, model and each account's mandate version, within one evidence level", async () => {
  const { evidence, levels, overall, days, groups } = await flagRates(db, COMMAND_LINE, {});
  expect([evidence, levels]).toEqual(["paper", ["simulation", "replay", "paper"]]);
  expect(figures(overall)).toEqual([5, 1, 1, 2]);
  expect(days.map(figures)).toEqual([
    [2, 0, 1, 1],
    [0, 0, 0, 0],
    [3, 1, 0, 1],
  ]);
  expect(table(groups.agent)).toEqual([
    ["one", 3, 0, 1, 2],
    ["two", 2, 1, 0, 0],
  ]);
  expect(table(groups.model)).toEqual([
    ["large", 2, 1, 0, 1],
    ["small", 2, 0, 1, 1],
  ]);
  expect(table(groups.mandateVersion)).toEqual([
    ["A 1", 2, 0, 1, 1],
    ["A 3", 1, 0, 0, 0],
    ["A 10", 1, 0, 0, 1],
    ["B 1", 1, 1, 0, 0],
  ]);
});

test.each([
  [COMMAND_LINE, {}],
  [COMMAND_LINE, { account: "A" }],
  [COMMAND_LINE, { evidence: "replay" }],
  [ONLY_B, {}],
])("every figure is the length of the list that it links to (%#)", async (actor, params) => {
  const { evidence, groups } = await flagRates(db, actor, params);
  for (const [group, { rows }] of Object.entries(groups)) {
    expect(rows).not.toEqual([]);
    for (const row of rows) {
      const filter = { account: row.account ?? params.account, evidence, [group]: row.value };
      const lists = await Promise.all([undefined, ...FLAGS].map((flag) => findDecisions(db, actor, { ...filter, flag }, 100)));
      expect(lists.map(({ length }) => length)).toEqual(figures(row));
    }
  }
});

test("a user limited to one account learns nothing of the others", async () => {
  const { levels, overall, groups } = await flagRates(db, ONLY_B, {});
  expect([levels, figures(overall), table(groups.agent)]).toEqual([["paper"], [1, 1, 0, 0], [["two", 1, 1, 0, 0]]]);
  expect(await flagRates(db, ONLY_B, { evidence: "replay" })).toBeNull();
  await expect(flagRates(db, ONLY_B, { account: "A" })).rejects.toMatchObject({ code: "forbidden" });
});

test("a long table keeps its most flagged rows, and a long history its newest days", async () => {
  const { days, groups } = await flagRates(db, COMMAND_LINE, { account: "D" });
  expect([groups.agent.rows.length, groups.agent.total, groups.agent.rows[0].value]).toEqual([50, 60, "bot-59"]);
  expect([days.length, days.at(-1).cadence]).toEqual([90, 1]);
});

test("the explorer offers the mandate versions and models of flagged decisions", async () => {
  const choices = async (facet) =>
    (await listChoices(db, COMMAND_LINE, { facet, filter: { account: "A", flag: "cadence" } })).choices.map(({ value }) => value);
  expect([await choices("mandateVersion"), await choices("model")]).toEqual([
    ["1", "10"],
    ["large", "small"],
  ]);
});
