import type { Database } from "@/db/database";
import { findEvents } from "@/db/log";
import type { BodyOf, LogEvent } from "@/lib/core/events/events";
import { RULES } from "@/lib/core/rules";
import { plusSeconds } from "@/lib/core/time";
import { eachOf, formatCount, type KindRules } from "./kind";

const STEADY_SECONDS = 1800;
/** These bound the look back. Past them, the worst is one notice too many. */
const EVENTS_SEARCHED = 50_000;
const CHANGES_READ = 200;

const alarmsIn = ({ problems, market }: BodyOf<"feed.changed">): string[] =>
  market === "closed" ? [] : problems.map(({ code, symbol }) => `${code} ${symbol ?? ""}`);

/** Whether something fails now that has not failed in the last half hour, so that a flapping feed is reported once. */
async function hasNewFeedProblem(db: Database, { seq, account, body }: LogEvent<"feed.changed">): Promise<boolean> {
  const fresh = new Set(alarmsIn(body));
  if (fresh.size === 0 || account === null) return false;
  const steadySince = plusSeconds(body.time, -STEADY_SECONDS);
  const searched = { account, afterSeq: seq - EVENTS_SEARCHED, lastSeq: seq - 1, newestFirst: true, limit: CHANGES_READ };
  for (const { body: earlier } of await findEvents(db, { ...searched, types: ["feed.changed"] })) {
    for (const alarm of alarmsIn(earlier)) fresh.delete(alarm);
    // This one was in force when the half hour began.
    if (fresh.size === 0 || earlier.time <= steadySince) break;
  }
  return fresh.size > 0;
}

export const VENUE_KINDS = {
  dead_feed: {
    label: "Dead feeds",
    many: (count) => `Feeds have stopped ${formatCount(count)} times`,
    ...eachOf(["feed.changed"], async (event, db) => {
      if (!(await hasNewFeedProblem(db, event))) return null;
      return {
        title: "A feed has stopped",
        text: event.body.problems.map(({ code, symbol }) => `${RULES[code].label}${symbol ? ` (${symbol})` : ""}`).join(", "),
        path: `/accounts/${event.account}`,
      };
    }),
  },
  key_expiry: {
    label: "Expiring keys",
    many: (count) => `The key that signs the account's orders was warned of ${formatCount(count)} times`,
    ...eachOf(["key.expiry_noted"], ({ body: { expiry }, account }) =>
      expiry && expiry.withinDays !== null
        ? {
            title: expiry.withinDays === 0 ? "An exchange key has expired" : "An exchange key is about to expire",
            text: `It signs this account's orders until ${expiry.expiresAt}. Without it the gate cannot close a position. Make a new one at the venue.`,
            path: `/accounts/${account}`,
          }
        : null,
    ),
  },
} satisfies KindRules;
