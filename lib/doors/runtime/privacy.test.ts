// @module-tag slow
import { dirname } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { z } from "zod";
import { type Actor, can, ROLES } from "@/lib/core/actor";
import { isRefusal, parseInput } from "@/lib/core/errors";
import { mandateSchema } from "@/lib/core/rules";
import { groupLimitsSchema } from "@/lib/core/rules/group-limits";
import { streamActivity } from "@/lib/features/activity/export";
import { exportLines } from "@/lib/features/audit/export/export";
import { exportFilterOf } from "@/lib/features/audit/export/export-filter";
import { checkpointNow } from "@/lib/features/audit/signing/days";
import { openSigner } from "@/lib/features/audit/signing/signing-key";
import { previewApproval } from "@/lib/gate/decide/preview-approval";
import { arbitraryInput } from "@/testing/doors/arbitrary-input";
import { FOREIGN_GROUP, LEFT_GROUP, OTHER, openPrivateFund, type PrivateFund } from "@/testing/doors/private-fund";
import { temporaryPath } from "@/testing/support/database";
import { ACCOUNT, buy } from "@/testing/support/desk";
import { GROUP } from "@/testing/support/group-desk";
import { TOOLS } from "../mcp/tools";
import { OPERATIONS } from "../operations";
import { Streamed } from "../operations/operation";
import { QUERIES, queriesInThread } from "./queries";

const VIEWERS = ROLES.map((role): Actor => ({ name: `limited-${role}`, role, accounts: [ACCOUNT] }));

afterEach(() => void vi.useRealTimers());

async function textOf(reply: unknown): Promise<string> {
  const stream = reply instanceof Streamed ? reply.chunks : reply instanceof ReadableStream ? reply : null;
  if (!stream)
    return JSON.stringify(reply, (_, value) => (value instanceof Map || value instanceof Set ? [...value] : value)) ?? "";
  let text = "";
  for await (const chunk of stream) text += Buffer.from(chunk).toString();
  return text;
}

/** Searches each reply and each refusal. What the caller itself wrote may come back. */
function watch({ foreign, figures }: PrivateFund) {
  const secrets = [OTHER, foreign.id, ...figures];
  const [leaks, answered] = [new Set<string>(), new Set<string>()];
  async function ask(name: string, input: object, call: () => Promise<unknown>): Promise<void> {
    let reply: string;
    try {
      reply = await textOf(await call());
      answered.add(name);
    } catch (error) {
      // Params that are not a query's own may crash it, which shows as a query that never answered.
      reply = isRefusal(error) ? JSON.stringify([error.message, error]) : String(error);
    }
    const asked = JSON.stringify(input).toLowerCase();
    // A bundle holds the figures for a person too, with commas.
    const plain = reply.toLowerCase().replace(/(?<=\d),(?=\d{3})/g, "");
    for (const secret of secrets.filter((each) => plain.includes(each) && !asked.includes(each))) {
      const at = plain.indexOf(secret);
      leaks.add(`${name}: ${plain.slice(Math.max(0, at - 60), at + 40)}`);
    }
    if (asked.includes(OTHER) && /zebra(?:-\d| holds|'s)/.test(plain)) leaks.add(`${name}: ${asked} gave ${plain.slice(0, 200)}`);
  }
  return { ask, leaks, answered };
}

function signedHead({ desk }: PrivateFund) {
  const databaseLocation = temporaryPath();
  return checkpointNow(desk.store, openSigner({ dataDir: dirname(databaseLocation), databaseLocation }), desk.clock);
}

/** They refuse everyone who lacks an account, but for the run of research, of which the fund has none. */
const NEVER_ANSWERED = ["listWebhooks", "readPublishing", "readResearchRun", "readVitals"];

test("no query, export or bundle tells a limited viewer of another member, or of the group's limits and totals", async () => {
  const fund = await openPrivateFund();
  const { desk, own, foreign } = fund;
  const { ask, leaks, answered } = watch(fund);
  const checkpoint = await signedHead(fund);
  const common = { now: desk.gate.now(), nowMs: desk.clock.nowMs(), range: "all", period: "week", page: 1, limit: 200 };
  const scopes = [
    {},
    { evidence: "paper", currency: "USD" },
    ...[ACCOUNT, OTHER].map((account) => ({ account, id: account })),
    ...[GROUP, LEFT_GROUP, FOREIGN_GROUP].map((group) => ({ group })),
    ...[...own, foreign].map(({ id }) => ({ id })),
  ];
  const everyRow = ["decision", "trade"].flatMap((kind) => Array.from({ length: checkpoint.seq }, (_, key) => ({ kind, key })));
  const facets = ["account", "agent", "symbol", "mandateVersion"];
  /** A query gets the common params and each scope. One that needs more has them here. */
  const more = (scope: { account?: string; group?: string }): Record<string, object[]> => ({
    checkAuditDay: [{ date: "2026-01-05" }],
    checkAuditRecord: [...own, foreign].map(({ id }) => ({ id })),
    fixtureHistory: [{ fixtures: [] }],
    listChoices: facets.map((facet) => ({ facet, filter: {} })),
    readBreakdown: [{ scope, asset: null, assetPage: 1, accountPage: 1 }],
    readBundle: [{ checkpoint }],
    readClosing: [{}, { preview: true }],
    readFund: [{ groupPage: 1 }],
    readFundCurve: [{ scope }],
    readMemoryItem: [{ seq: 1 }],
    readModelPiece: [{ part: "prompt", piece: 0 }],
    readModelText: [{ part: "prompt" }],
    readPeriodReport: ["2026-01-05", "2026-01-06"].map((date) => ({
      subject: scope.group ? { kind: "group", name: scope.group } : { kind: "account", name: scope.account ?? ACCOUNT },
      period: "day",
      date,
    })),
    readReconciliation: [{ all: true }],
    readReflections: [{ period: "weekly", timezone: "UTC" }],
    tryGroup: [{ accounts: [ACCOUNT], limits: groupLimitsSchema.parse({ maxGrossExposure: 1, maxDailyLoss: 1 }) }],
    tryMandate: [{ draft: mandateSchema.parse({ symbols: ["ACME"], maxOrderNotional: 1 }) }],
    verifyTrace: [{ trust: {} }],
  });

  for (const actor of VIEWERS) {
    const queries = queriesInThread(desk.db);
    for (const scope of scopes) {
      for (const [name, query] of Object.entries(QUERIES)) {
        for (const extra of more(scope)[name] ?? [{}]) {
          const params = { ...common, ...scope, ...extra };
          await ask(name, params, () => query(desk.db, actor, params));
        }
      }
      if ("id" in scope) await ask("previewApproval", scope, () => previewApproval(desk.gate, actor, scope.id));
      await ask("activity export", scope, () =>
        streamActivity((filter) => queries.run("listActivity", actor, filter), { ...scope, format: "csv" }, ""),
      );
    }
    await ask("readAuditRecords", {}, () => QUERIES.readAuditRecords(desk.db, actor, everyRow));
    await ask("audit export", {}, async () => {
      const lines: unknown[] = [];
      for await (const line of exportLines(desk.db, checkpoint, exportFilterOf(actor, {}))) lines.push(line);
      return lines;
    });
  }

  expect([...leaks]).toEqual([]);
  // Refusals alone would prove nothing. A new query that fails here needs its params above.
  const all = [...Object.keys(QUERIES), "activity export", "audit export"];
  expect(all.filter((name) => !answered.has(name)).sort()).toEqual(NEVER_ANSWERED);
});

const CALLS_PER_OPERATION = 12;
/** It would reach a venue outside the test. */
const NOT_RUN = ["openAccount"];
/** No input that is made up here gets past their checks, so only their refusals are searched. */
const ONLY_REFUSED = [
  ...["answerHold", "acknowledgeBreak", "acceptVenueFigures", "checkVenue", "resolveAsNotPlaced", "enterSplit"],
  ...["setPaperQuote", "feedPaperQuotes", "pushFeed", "collectFeed", "replayLimit", "adoptLimit"],
  ...["remember_trade", "get_trade_reflection", "create_trading_plan", "cancel_trading_plan"].map((name) => `tool ${name}`),
  ...["compute_dqs", "verify_audit_hash", "validate_strategy"].map((name) => `tool ${name}`),
];
const NAMES_A_SUBJECT = /"(account|group|decisionId)":/;

test("nor does any operation or tool that is offered to a program, or that names an account or a group", async () => {
  const fund = await openPrivateFund();
  const { desk, own, foreign } = fund;
  const { ask, leaks, answered } = watch(fund);
  const ids = [...own.map(({ id }) => id), foreign.id];
  const values = {
    account: [ACCOUNT, ACCOUNT, ACCOUNT, OTHER],
    accounts: [ACCOUNT],
    group: [GROUP, GROUP, LEFT_GROUP, FOREIGN_GROUP],
    id: [...ids, ACCOUNT, ACCOUNT],
    decisionId: ids,
    snapshotId: [(await desk.snapshot()).id],
    action: [buy(1), buy(2000), { type: "close", symbol: "ACME" }],
    symbol: ["ACME"],
    symbols: ["ACME"],
    seen: [0],
    mandate: [{ symbols: ["ACME"] }],
    draft: [{ symbols: ["ACME"], maxOrderNotional: 1 }],
    limits: [{ maxGrossExposure: 1, maxDailyLoss: 1 }],
    expectedVersion: [1, 2],
    date: ["2026-01-05"],
  };
  const operations = [
    ...Object.entries(OPERATIONS).filter(
      ([name, { input, ...offers }]) =>
        !NOT_RUN.includes(name) &&
        ("output" in offers ||
          NAMES_A_SUBJECT.test(JSON.stringify(z.toJSONSchema(input, { io: "input", unrepresentable: "any" })))),
    ),
    // The tools of research fetch prices from outside. Any other tool that reaches outside is one of the operations above.
    ...TOOLS.filter(({ name, annotations }) => !annotations.openWorldHint && !name.startsWith("evolution_")).map(
      ({ name, operation }) => [`tool ${name}`, operation] as const,
    ),
  ];

  // Those that only read go first, before the others have lifted the halts.
  const onlyReads = ([, { permission, http }]): boolean => permission === "read" || http?.method === "GET";
  for (const [name, operation] of [...operations.filter(onlyReads), ...operations.filter((each) => !onlyReads(each))]) {
    for (const [seed, actor] of VIEWERS.filter((viewer) => can(viewer, operation.permission)).entries()) {
      const context = { actor, desk, clock: desk.clock, queries: queriesInThread(desk.db), publicUrl: desk.gate.publicUrl };
      for (const input of fc.sample(arbitraryInput(operation.input, values), {
        seed,
        numRuns: CALLS_PER_OPERATION,
        unbiased: true,
      })) {
        await ask(name, input, async () =>
          operation.run(context, parseInput(operation.input, JSON.parse(JSON.stringify(input)))),
        );
      }
    }
  }

  expect([...leaks]).toEqual([]);
  // A new one that fails here needs a telling value above.
  expect(operations.map(([name]) => name).filter((name) => !answered.has(name) && !ONLY_REFUSED.includes(name))).toEqual([]);
});
