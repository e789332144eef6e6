import { and, eq, gt, lte, not, or, type SQL } from "drizzle-orm";
import { build, type Database } from "./database";
import { leases } from "./schema";

export const LEASE_MS = 10_000;

export interface Claimant {
  name: string;
  /** Unique to one process. */
  holder: string;
  /** Gives way to any claimant that is not one. */
  standIn: boolean;
}

/** Takes the lease or renews it, for LEASE_MS. False while another holds it, which costs one read. */
export async function claimLease(db: Database, { name, holder, standIn }: Claimant, nowMs: number): Promise<boolean> {
  const isTakeable = or(
    eq(leases.holder, holder),
    gt(leases.standIn, standIn),
    lte(leases.expiresAtMs, nowMs),
    // An expiry too far ahead was written by a wrong clock, and waiting for it could stop the work for good.
    gt(leases.expiresAtMs, nowMs + 2 * LEASE_MS),
  ) as SQL;
  const leaseIs = async (condition: SQL): Promise<boolean> =>
    (
      await db.orm
        .select()
        .from(leases)
        .where(and(eq(leases.name, name), condition))
    ).length > 0;
  if (await leaseIs(not(isTakeable))) return false;
  const set = { holder, standIn, expiresAtMs: nowMs + LEASE_MS };
  await db.commit([
    build
      .insert(leases)
      .values({ name, ...set })
      .onConflictDoUpdate({ target: leases.name, set, setWhere: isTakeable }),
  ]);
  return leaseIs(eq(leases.holder, holder));
}

export function releaseLease(db: Database, { name, holder }: Claimant): Promise<void> {
  return db.commit([build.delete(leases).where(and(eq(leases.name, name), eq(leases.holder, holder)))]);
}
