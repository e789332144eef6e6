import { text } from "../decimal";
import { plusDays, plusSeconds, secondsBetween } from "../time";
import { cooldownEnd, daysSince } from "../world/figures";
import { qtyOf } from "../world/orders";
import { cutoffOf } from "../world/world";
import {
  count,
  days,
  finding,
  isAbove,
  type KeyDefinitions,
  type LimitUse,
  ONLY_REDUCE,
  type Rules,
  reason,
  seconds,
} from "./rule";
import type { Finding } from "./types";

// How many orders an agent may send, and how soon it may repeat itself.

export const COUNT_KEYS = {
  maxOpenOrders: {
    schema: count.optional(),
    kind: "count",
    group: "Pace",
    label: "Open orders",
    help: "The most orders open at once, whoever placed them.",
    starter: { value: "10" },
  },
  maxEntriesPerWeek: {
    schema: count.optional(),
    kind: "count",
    group: "Pace",
    label: "Entries per week",
    help: "The most entries in any 7 × 24 hours.",
    otherWords: "entry weekly frequency",
  },
  maxEntriesPerMinute: {
    schema: count.optional(),
    kind: "count",
    group: "Pace",
    label: "Entries per minute",
    help: "The most entries sent in any 60 seconds.",
    example: () => "5",
    otherWords: "entry rate frequency",
  },
} satisfies KeyDefinitions;

const roomForOneMore = (used: number, limit: number | undefined): Finding | null =>
  limit === undefined ? null : finding(used + 1 <= limit, used + 1, limit);

const countUsed = (used: number, limit: number | undefined): LimitUse => ({
  actual: `${used}`,
  limit: limit?.toString() ?? null,
});

export const COUNT_RULES = {
  open_orders: {
    ...reason("policy", "count", "Open orders", "too many orders would be open"),
    advice: "Cancel an order, or wait for one to end.",
    since: 1,
    keys: ["maxOpenOrders"],
    needs: ["openOrders"],
    entry: ({ now, mandate }) => roomForOneMore(now.venue.orders.length, mandate.maxOpenOrders),
    meter: {
      name: "openOrders",
      column: 3,
      read: ({ world, mandate }) => countUsed(world.venue.orders.length, mandate.maxOpenOrders),
    },
  },
  entry_frequency: {
    ...reason("policy", "count", "Entries this week", "the week's entries are used up"),
    advice: `Wait until an earlier entry is 7 days old. ${ONLY_REDUCE}`,
    since: 1,
    keys: ["maxEntriesPerWeek"],
    needs: [],
    // Only the limit bounds how many there are to count, so without it they are not counted.
    facts: async (past, world, { maxEntriesPerWeek }) =>
      maxEntriesPerWeek === undefined ? {} : { entriesThisWeek: await past.countEntries(plusDays(cutoffOf(world), -7)) },
    entry: ({ mandate, past }) => roomForOneMore(past.entriesThisWeek ?? 0, mandate.maxEntriesPerWeek),
    meter: {
      name: "entriesThisWeek",
      column: 5,
      read: ({ mandate, past }) =>
        past.entriesThisWeek === undefined ? null : countUsed(past.entriesThisWeek, mandate.maxEntriesPerWeek),
    },
  },
  entry_rate: {
    ...reason("policy", "count", "Entries this minute", "too many entries would be sent within a minute"),
    advice: `Wait until an earlier entry is 60 seconds old. ${ONLY_REDUCE}`,
    since: 2,
    keys: ["maxEntriesPerMinute"],
    needs: ["timesOfDay"],
    facts: async (past, world, { maxEntriesPerMinute }) =>
      maxEntriesPerMinute === undefined ? {} : { entriesThisMinute: await past.countEntries(plusSeconds(cutoffOf(world), -60)) },
    entry: ({ mandate, past }) => roomForOneMore(past.entriesThisMinute ?? 0, mandate.maxEntriesPerMinute),
    warnings: ({ maxEntriesPerMinute: perMinute, maxEntriesPerWeek: perWeek }) => [
      isAbove(perMinute?.toString(), perWeek?.toString()) &&
        "maxEntriesPerMinute is above maxEntriesPerWeek, which always refuses first.",
    ],
  },
} satisfies Rules;

export const REPEAT_KEYS = {
  flipCooldownDays: {
    schema: days.optional(),
    kind: "days",
    group: "Pace",
    label: "Wait after an exit",
    help: "How long after an exit the symbol may not be entered, on either side.",
  },
  duplicateWindowSeconds: {
    schema: seconds.optional(),
    kind: "seconds",
    group: "Pace",
    label: "Duplicate window",
    help: "The same entry under a new request id is refused for this long.",
    starter: { value: "30", comment: "The same entry under a new request id is refused for this long." },
  },
} satisfies KeyDefinitions;

export const REPEAT_RULES = {
  flip_cooldown: {
    ...reason("mandate", "days", "Cooldown after exit", "the symbol is cooling down after an exit"),
    advice: "Wait until the cooldown is over.",
    since: 1,
    keys: ["flipCooldownDays"],
    needs: [],
    entry({ now, mandate }, { symbol }) {
      if (mandate.flipCooldownDays === undefined) return null;
      const exitedAt = now.portfolio.exits[symbol];
      const sinceExit = exitedAt ? daysSince(now, exitedAt) : "no exit";
      return finding(cooldownEnd(now, mandate, symbol) === null, sinceExit, mandate.flipCooldownDays);
    },
    withholds: ({ world, mandate }, symbol) => cooldownEnd(world, mandate, symbol) !== null,
  },
  duplicate_order: {
    ...reason("policy", "seconds", "Not a duplicate", "the same order was just sent under another request id"),
    advice: "To retry an order, repeat its first request id.",
    since: 1,
    keys: ["duplicateWindowSeconds"],
    needs: [],
    async facts(past, world, { duplicateWindowSeconds: window }, order) {
      if (window === undefined || !order) return {};
      const qty = qtyOf(world, order);
      const sentAt = await past.lastSentLike(plusSeconds(cutoffOf(world), -window), order, qty && text(qty));
      return sentAt ? { duplicateAgeSeconds: secondsBetween(sentAt, cutoffOf(world)) } : {};
    },
    entry: ({ mandate: { duplicateWindowSeconds: window }, past: { duplicateAgeSeconds: age } }) =>
      window === undefined ? null : finding(age === undefined || age >= window, age ?? "none", window),
    warnings: (mandate) => [
      mandate.duplicateWindowSeconds === 0 && "duplicateWindowSeconds is 0, so no order is ever a duplicate.",
    ],
  },
} satisfies Rules;
