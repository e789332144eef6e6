import { newEvent } from "@/lib/core/events/events";
import { type AccountState, hasExpired } from "@/lib/core/state/account-state";
import { type IsoTime, msOf, SECOND_MS } from "@/lib/core/time";
import type { Alert } from "./alert";

const SHARE_OF_LIFE = 0.25;
const MOST_MS_AHEAD = 300 * SECOND_MS;

/** A hold is about to expire in the last quarter of its time, and at most five minutes before its end. */
export function holdAlerts({ holds }: AccountState, now: IsoTime): Alert[] {
  return Object.entries(holds).map(([decisionId, hold]) => {
    const { fingerprint, openedAt, expiresAt } = hold;
    const aheadMs = Math.min(MOST_MS_AHEAD, (msOf(expiresAt) - msOf(openedAt)) * SHARE_OF_LIFE);
    const isExpiring = !hasExpired(hold, now) && msOf(expiresAt) - msOf(now) <= aheadMs;
    return {
      name: `hold ${fingerprint}`,
      event: isExpiring ? newEvent("hold.expiring", now, { decisionId, fingerprint }) : null,
    };
  });
}
