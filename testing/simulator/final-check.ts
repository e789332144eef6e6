import { isDeepStrictEqual } from "node:util";
import { loadDecisionRecord } from "@/db/decision-record";
import { findEvents, readHead } from "@/db/log";
import { recomputeDecision } from "@/db/recompute";
import type { Fill } from "@/lib/core/venue-read";
import { SCENARIO_AGENT, type ScenarioSandbox } from "@/lib/features/fixtures/scenarios/sandbox";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import type { Checker } from "./checker";
import { ACCOUNT } from "./script";

/** The mandate's default. */
const SETTLE_GRACE_MS = 30_000;

/** Straight from the venue, past the wire. */
async function trueFills({ desk }: ScenarioSandbox): Promise<Fill[]> {
  const read = await desk.paper.venueFor(ACCOUNT).read({ symbols: [], cursor: null, orders: [] }, new AbortController().signal);
  return (read.activity?.items ?? []).filter((item) => item.kind === "fill");
}

async function checkBooks(sandbox: ScenarioSandbox, checker: Checker, fills: Fill[]): Promise<void> {
  const { gate, db, paper } = sandbox.desk;
  const before = await readHead(db);
  await syncAccount(gate, ACCOUNT);
  if ((await readHead(db)).seq !== before.seq) checker.fail("repair_invents_nothing", "a second pass changed something");

  const { cash, positions, status, holdings } = await takeSnapshot(gate, SCENARIO_AGENT, { account: ACCOUNT });
  const truth = await paper.ledger(ACCOUNT);
  const ours = { status, cash, positions, holdings: holdings.toSorted() };
  const theirs = { status: "ready", cash: truth.cash, positions: truth.positions, holdings: Object.keys(truth.positions).sort() };
  if (!isDeepStrictEqual(ours, theirs))
    checker.fail("books_agree", `the gate has ${JSON.stringify(ours)}, and the venue ${JSON.stringify(theirs)}`);

  const rows = await findEvents(db, { types: ["fill.booked"] });
  if (!isDeepStrictEqual(rows.map(({ body }) => body.fill.id).sort(), fills.map(({ id }) => id).sort()))
    checker.fail("books_agree", `the gate booked ${rows.length} fills, and the venue made ${fills.length}`);
}

async function checkDecisions({ desk: { db } }: ScenarioSandbox, checker: Checker, fills: Fill[]): Promise<void> {
  for (const [id, { requestId, verdict, hold, order }] of checker.told) {
    const record = await loadDecisionRecord(db, id);
    const mayHaveChanged = hold !== null || (order !== null && ["pending", "unknown", "not_placed"].includes(order.status));
    if (!record || (record.verdict !== verdict && !mayHaveChanged)) {
      checker.fail("acknowledged_is_stored", `${requestId} was answered ${verdict}, and is stored as ${record?.verdict}`);
      continue;
    }
    if ((await recomputeDecision(db, record)).some(({ agrees }) => !agrees))
      checker.fail("recomputable", `${requestId} does not give its verdict again`);
    const filled = fills.reduce((sum, fill) => sum + (fill.clientOrderId?.endsWith(id) ? Number(fill.qty) : 0), 0);
    if (Number(record.order?.filledQty ?? 0) !== filled)
      checker.fail("books_agree", `${requestId} filled ${filled} at the venue, and ${record.order?.filledQty} in the gate`);
  }
}

/** Once every fault has ended, the gate's record must be the venue's truth. */
export async function checkAtRest(sandbox: ScenarioSandbox, checker: Checker): Promise<void> {
  const fills = await trueFills(sandbox);
  await checkBooks(sandbox, checker, fills);
  await checkDecisions(sandbox, checker, fills);
}

/** With every fill shown and the venue's true position in plain sight, "no position" is no reason to refuse a close. */
export async function checkRefusedClose(sandbox: ScenarioSandbox, checker: Checker, symbol: string): Promise<void> {
  const { latestRead: read, fillsShown } = checker;
  const held = (await sandbox.desk.paper.ledger(ACCOUNT)).positions[symbol];
  const nowMs = sandbox.clock.nowMs();
  const inSight = read?.portfolio?.positions[symbol] === held && Date.parse(read?.portfolio?.observedAt ?? "") === nowMs;
  if (held === undefined || !inSight) return;
  const fills = await trueFills(sandbox);
  if (!fills.every(({ id }) => fillsShown.has(id))) return;
  // Just after a fill, or a clock set back, a new view can look like an old one. Then only its own orders tell the gate more.
  const settled = nowMs >= checker.latestMs && fills.every(({ at }) => Date.parse(at) + SETTLE_GRACE_MS <= nowMs);
  const allOurs = !checker.adjusted && fills.every((fill) => fill.symbol !== symbol || (fill.legOf ?? fill.clientOrderId));
  if (allOurs || settled)
    checker.fail("way_out", `a close was refused for no position, while the venue showed ${held} ${symbol}`);
}
