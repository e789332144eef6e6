import type { Database } from "./database";

export const LEASE_MS = 10_000;

export interface Claimant {
  name: string;
  /** Unique to one process. */
  holder: string;
  /** Gives way to any claimant that is not one. */
  standIn: boolean;
}

/** An expiry too far ahead was written by a wrong clock, and waiting for it could stop the work for good. */
const IS_TAKEABLE = `holder = ?2 OR stand_in > ?3 OR expires_at_ms <= ?4 OR expires_at_ms > ?4 + ${2 * LEASE_MS}`;

/** Takes the lease or renews it, for LEASE_MS. False while another holds it, which costs one read. */
export async function claimLease(db: Database, { name, holder, standIn }: Claimant, nowMs: number): Promise<boolean> {
  const args = [name, holder, Number(standIn), nowMs];
  if (await db.get(`SELECT 1 FROM leases WHERE name = ?1 AND NOT (${IS_TAKEABLE})`, args)) return false;
  await db.commit([
    {
      sql: `INSERT INTO leases (name, holder, stand_in, expires_at_ms) VALUES (?1, ?2, ?3, ?4 + ${LEASE_MS})
            ON CONFLICT (name) DO UPDATE SET holder = ?2, stand_in = ?3, expires_at_ms = excluded.expires_at_ms WHERE ${IS_TAKEABLE}`,
      args,
    },
  ]);
  return (await db.get("SELECT 1 FROM leases WHERE name = ? AND holder = ?", [name, holder])) !== undefined;
}

export function releaseLease(db: Database, { name, holder }: Claimant): Promise<void> {
  return db.commit([{ sql: "DELETE FROM leases WHERE name = ? AND holder = ?", args: [name, holder] }]);
}
