import { randomUUID } from "node:crypto";
import { type Claimant, claimLease, LEASE_MS, releaseLease } from "@/db/leases";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import { type Repeating, repeat } from "./repeat";

export interface LeaseOptions extends Omit<Claimant, "holder"> {
  renewEveryMs?: number;
}

/**
 * Runs loops in one server of all that share the database: they start when this one gains the lease, and stop when another has it.
 * A server that stalls past its lease overlaps with its successor for a moment, so the work must be safe to do twice.
 */
export async function whileLeased(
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
