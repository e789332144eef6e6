import type { Database } from "@/db/database";
import { loadDecisionRecord } from "@/db/decision-record";
import type { EventType, LogEvent } from "@/lib/core/events/events";
import { REASONS } from "@/lib/core/reasons";
import type { IsoTime } from "@/lib/core/time";
import { type ClosedTrade, closedTradeNews } from "./closed-trades";
import { isFeedNews } from "./feed-news";

/** What a webhook is told. It never carries a rationale or any other text of a model's. */
export interface Notice {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  kind: NoticeKind | "test";
  at: IsoTime;
  account: string | null;
  title: string;
  text: string;
  url: string;
  /** For the kind `trade`, newest first. */
  trades?: ClosedTrade[];
}

type Wording = Pick<Notice, "title" | "text" | "trades"> & { path: string };

interface KindRule {
  label: string;
  events: EventType[];
  word(event: LogEvent, db: Database): Promise<Wording | null>;
}

function kind<Type extends EventType>(
  label: string,
  event: Type,
  word: (event: LogEvent<Type>, db: Database) => Wording | null | Promise<Wording | null>,
): KindRule {
  return { label, events: [event], word: async (logged, db) => word(logged as LogEvent & LogEvent<Type>, db) };
}

const BREAK_TITLES = {
  position_mismatch: "A position differs from the venue's",
  late_order: "An order turned up late",
  unprotected: "A position has no stop",
} as const;

export const NOTICE_KINDS = {
  hold: kind("Held orders", "hold.opened", async ({ body }, db) => {
    const record = await loadDecisionRecord(db, body.decisionId);
    const terms = record?.judged.plan?.terms;
    if (!terms || record.hold?.status !== "waiting") return null;
    return {
      title: "An order needs approval",
      text: `${record.proposed.agent} asks to ${terms.side} ${terms.qty} ${terms.symbol}. It expires at ${body.expiresAt}.`,
      path: `/approvals/${body.decisionId}`,
    };
  }),
  latch: kind("Latched limits", "limit.latched", ({ body, account }) => ({
    title: "A loss limit has latched",
    text: `${REASONS[body.code].label}: ${body.loss} against a limit of ${body.limit}. New entries are rejected.`,
    path: `/accounts/${account}`,
  })),
  break: kind("Breaks", "break.recorded", ({ body, account }) =>
    // Pruning a ghost is a repair, and a repair alerts nobody.
    body.kind === "ghost_entry"
      ? null
      : {
          title: BREAK_TITLES[body.kind],
          text: `${body.symbol}: ours is ${body.ours ?? "none"}, the venue's is ${body.theirs ?? "none"}.`,
          path: `/reconciliation?account=${account}`,
        },
  ),
  unknown_order: kind("Unknown orders", "order.moved", ({ body: { order, move }, account }) =>
    order.status === "unknown" && move !== null
      ? {
          title: "An order's outcome is unknown",
          text: `The venue has not confirmed the order to ${order.payload.side} ${order.payload.qty} ${order.payload.symbol}.`,
          path: `/reconciliation?account=${account}`,
        }
      : null,
  ),
  dead_feed: kind("Dead feeds", "feed.changed", async (event, db) => {
    if (!(await isFeedNews(db, event))) return null;
    return {
      title: "A feed has stopped",
      text: event.body.problems.map(({ code, symbol }) => `${REASONS[code].label}${symbol ? ` (${symbol})` : ""}`).join(", "),
      path: `/accounts/${event.account}`,
    };
  }),
  trade: {
    label: "Closed trades",
    events: ["fill.booked", "trade.reported", "history.imported"],
    word: closedTradeNews,
  } as KindRule,
} satisfies Record<string, KindRule>;

export type NoticeKind = keyof typeof NOTICE_KINDS;
export const NOTICE_KIND_NAMES = Object.keys(NOTICE_KINDS) as NoticeKind[];

const MAX_TEXT_LENGTH = 900;

export async function noticeOf(db: Database, event: LogEvent, kinds: NoticeKind[], publicUrl: string): Promise<Notice | null> {
  const name = kinds.find((each) => NOTICE_KINDS[each].events.includes(event.type));
  const wording = name && (await NOTICE_KINDS[name].word(event, db));
  if (!name || !wording) return null;
  return {
    id: `event-${event.seq}`,
    kind: name,
    at: event.body.time,
    account: event.account,
    title: wording.title,
    text: wording.text.slice(0, MAX_TEXT_LENGTH),
    url: publicUrl + wording.path,
    trades: wording.trades,
  };
}
