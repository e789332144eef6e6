import type { IncomingMessage } from "node:http";
import { LRUCache } from "lru-cache";
import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { type Refusal, refusal, retryLater } from "@/lib/core/errors";
import { type Clock, SECOND_MS } from "@/lib/core/time";
import { BURST_SECONDS, FAILED_SIGN_INS } from "@/lib/doors/common/limits";
import { findLiveKey, isRevokedKey } from "@/lib/features/access/keys";

const MAX_CALLERS_TRACKED = 10_000;

/** Spends one request. Gives 0 if it may go on, else the whole seconds to wait. */
export type RateLimit = (caller: string) => number;

/** A token bucket per caller. */
export function createRateLimit(clock: Clock, { perSecond, burst }: { perSecond: number; burst: number }): RateLimit {
  const buckets = new LRUCache<string, { tokens: number; atMs: number }>({ max: MAX_CALLERS_TRACKED });
  return (caller) => {
    const nowMs = clock.nowMs();
    const last = buckets.get(caller) ?? { tokens: burst, atMs: nowMs };
    // A clock that is set back earns nothing, and takes nothing away.
    const tokens = Math.min(burst, last.tokens + (Math.max(0, nowMs - last.atMs) / SECOND_MS) * perSecond);
    const allowed = tokens >= 1;
    buckets.set(caller, { tokens: allowed ? tokens - 1 : tokens, atMs: nowMs });
    return allowed ? 0 : Math.ceil((1 - tokens) / perSecond);
  };
}

const BEARER = /^Bearer +(\S+)$/i;

const secretOf = ({ headers }: IncomingMessage): string | undefined => BEARER.exec(headers.authorization ?? "")?.[1];

/** For a request that was let in and is still under way. */
export const hasRevokedKey = (db: Database, request: IncomingMessage): Promise<boolean> =>
  isRevokedKey(db, secretOf(request) ?? "");

export const slowDown = (retryAfterSeconds: number, limit: string): Refusal =>
  retryLater("rate_limited", `${limit}. Try again in ${retryAfterSeconds} s.`, retryAfterSeconds);

/** Gives the actor behind a request's key, and counts the request against that key's rate. */
export function createAuthenticator(db: Database, clock: Clock, perSecond: number): (request: IncomingMessage) => Promise<Actor> {
  const limitKey = createRateLimit(clock, { perSecond, burst: perSecond * BURST_SECONDS });
  const limitFailures = createRateLimit(clock, FAILED_SIGN_INS);

  return async (request) => {
    const secret = secretOf(request);
    const key = secret ? await findLiveKey(db, secret) : null;
    if (key) {
      const waitSeconds = limitKey(key.id);
      if (waitSeconds > 0) throw slowDown(waitSeconds, `This key is over its limit of ${perSecond} requests a second`);
      const { id, name, role, accounts, dailyBytes } = key;
      return { name, role, accounts, keyId: id, ...(dailyBytes !== null && { quota: { id, dailyBytes } }) };
    }

    // Only failures are counted by address, so a broken neighbour never locks out a good key.
    const waitSeconds = limitFailures(request.socket.remoteAddress ?? "");
    if (waitSeconds > 0) {
      throw slowDown(
        waitSeconds,
        `This address is over the limit of ${FAILED_SIGN_INS.burst} requests a minute without a valid key`,
      );
    }
    throw refusal(
      "unauthorized",
      secret
        ? "Authorization: the key is unknown or revoked."
        : 'Authorization: send "Bearer KEY". "countersign key add" makes a key.',
    );
  };
}
