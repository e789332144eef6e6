import { randomUUID } from "node:crypto";
import { claimLease, LEASE_MS, type LeaseClaim, notePass, releaseLease } from "@/db/background";
import { adviceOnJump, titleOfJump } from "@/lib/core/clock-jump";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import { storeCalls } from "@/lib/features/alerts";
import { alertPass } from "@/lib/features/alerts/pass";
import { stampBacklog } from "@/lib/features/audit/timestamps/backlog";
import { recordClockJump } from "@/lib/features/clock/record-jump";
import { watchClock } from "@/lib/features/clock/watch";
import { embeddingPass } from "@/lib/features/memory/embeddings/backlog";
import { reportPass } from "@/lib/features/notify/announce-reports";
import { runOutbox } from "@/lib/features/notify/outbox";
import type { Gate } from "@/lib/gate/gate";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { PRICES_LEASE } from "@/lib/venues/paper/following";
import { keepBackups } from "./backups";
import { followPrices } from "./follow-prices";
import { keepBeating } from "./heartbeat";
import { keepRecord } from "./keep-record";
import { type Repeating, repeat } from "./repeat";

const SYNC_PAUSE_MS = 3000;
const CLOCK_PAUSE_MS = 2000;
const OUTBOX_PAUSE_MS = 1000;
const CALLS_PAUSE_MS = 500;
const ALERT_PAUSE_MS = 1000;
const REPORT_PAUSE_MS = 10_000;
const TIMESTAMP_PAUSE_MS = 3000;
const EMBEDDING_PAUSE_MS = 1000;

interface LeaseOptions extends Omit<LeaseClaim, "holder"> {
  renewEveryMs?: number;
}

/**
 * Runs loops in one server of all that share the database: they start when this one gains the lease, and stop when another has it.
 * A server that stalls past its lease overlaps with its successor for a moment, so the work must be safe to do twice.
 */
async function whileLeased(
  { desk, clock, log }: Runtime,
  { name, standIn, renewEveryMs = LEASE_MS / 5 }: LeaseOptions,
  start: () => Repeating[],
): Promise<Repeating> {
  const claimant = { name, standIn, holder: randomUUID() };
  let loops: Repeating[] | null = null;
  let stopping = false;
  const stopLoops = (): Promise<unknown> => Promise.all(loops?.map((loop) => loop.stop()) ?? []);
  // Failing to reach the database stops nothing: it does not show that anyone else has taken over.
  const report = (error: unknown): void => log.error({ err: error, lease: name }, "A lease could not be updated");

  async function renew(): Promise<void> {
    const held = await claimLease(desk.db, claimant, clock.nowMs());
    if (held && !loops && !stopping) {
      log.debug({ lease: name }, "This server has taken on background work");
      loops = start();
    } else if (!held && loops) {
      log.warn({ lease: name }, "Another server has taken over background work");
      await stopLoops();
      loops = null;
    }
  }

  await renew().catch(report);
  const renewals = repeat(renew, renewEveryMs, report);
  return {
    async stop() {
      stopping = true;
      // Renewals outlast the loops, so that no successor starts beside a pass that is still ending.
      await stopLoops();
      await renewals.stop();
      if (loops) await releaseLease(desk.db, claimant).catch(report);
    },
  };
}

/** A loop of its own, so that a silent authority delays neither other background work nor a shutdown. */
function keepTimestamping({ store, clock }: Gate, onError: (error: unknown) => void): Repeating {
  const stopping = new AbortController();
  return repeat(() => stampBacklog(store, clock, { stop: stopping.signal }), TIMESTAMP_PAUSE_MS, onError, stopping);
}

/** A loop of its own, so that a silent endpoint delays neither other background work nor a shutdown. */
function keepEmbedding({ desk, clock, log }: Runtime, onError: (error: unknown) => void): Repeating {
  const { embedder } = desk.gate;
  if (!embedder) return { stop: async () => {} };
  const stopping = new AbortController();
  const pass = embeddingPass(desk.db, embedder, { clock, onFailure: (cause) => log.warn(cause), stop: stopping.signal });
  return repeat(pass, EMBEDDING_PAUSE_MS, onError, stopping);
}

/** Under no lease, since each server has a clock of its own. */
async function keepWatchingClock({ desk, clock, log }: Runtime, onError: (error: unknown) => void): Promise<Repeating> {
  const watch = watchClock(clock);
  desk.store.logClock.unrecordedMs = watch.unrecordedMs;
  async function pass(): Promise<void> {
    const jump = await recordClockJump(desk.gate, watch);
    if (jump) log.warn(`${titleOfJump(jump)}. ${adviceOnJump(jump, jump.logAt)}`);
  }
  await pass().catch(onError);
  return repeat(pass, CLOCK_PAUSE_MS, onError);
}

/** Under no lease, since each server takes calls of its own. */
function keepStoringCalls(gate: Gate, onError: (error: unknown) => void): Repeating {
  const storing = repeat(() => storeCalls(gate), CALLS_PAUSE_MS, onError);
  return { stop: () => storing.stop().then(() => storeCalls(gate).catch(onError)) };
}

interface BackgroundOptions extends Omit<LeaseOptions, "name"> {
  syncPauseMs?: number;
}

/** All that a server does unasked. Every server makes the first pass, so that none answers before it has recovered. */
export async function startBackgroundWork(
  runtime: Runtime,
  { syncPauseMs = SYNC_PAUSE_MS, ...lease }: BackgroundOptions,
): Promise<Repeating> {
  const { gate, db } = runtime.desk;
  const { backups, embedding, heartbeat } = runtime.config;
  const report = (error: unknown): void => runtime.log.error({ err: error }, "A background pass failed");
  async function watchAccounts(): Promise<void> {
    let isWhole = true;
    await syncAll(gate, (error) => {
      isWhole = false;
      gate.onError(error);
    });
    await notePass(db, gate.now(), { isWhole });
  }

  const clockWatch = await keepWatchingClock(runtime, report);
  // Prices come first, so that the first pass and the first snapshot do not find them stale.
  let firstPrices: Promise<unknown> = Promise.resolve();
  const prices = await whileLeased(runtime, { ...lease, name: PRICES_LEASE }, () => {
    const following = followPrices(runtime.desk.paper.following, report);
    firstPrices = following.firstPass;
    return [following];
  });
  await firstPrices;
  await watchAccounts().catch(report);
  const work = [
    clockWatch,
    prices,
    keepStoringCalls(gate, report),
    await whileLeased(runtime, { ...lease, name: "background" }, () => [
      repeat(watchAccounts, syncPauseMs, report),
      repeat(() => runOutbox(gate), OUTBOX_PAUSE_MS, report),
      repeat(alertPass(gate), ALERT_PAUSE_MS, report),
      repeat(reportPass(gate), REPORT_PAUSE_MS, report),
      keepRecord(runtime),
      keepTimestamping(gate, report),
    ]),
  ];
  // A lease of its own, so that a server without this model never holds it.
  if (embedding) {
    const name = `embedding ${embedding.model}`;
    work.push(await whileLeased(runtime, { ...lease, name }, () => [keepEmbedding(runtime, report)]));
  }
  if (heartbeat) work.push(keepBeating(runtime, heartbeat, report));
  if (backups) work.push(await whileLeased(runtime, { ...lease, name: "backups" }, () => [keepBackups(runtime, backups)]));
  return {
    async stop() {
      await Promise.all(work.map((each) => each.stop()));
    },
  };
}
