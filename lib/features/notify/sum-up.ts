import type { LogEvent } from "@/lib/core/events/events";
import type { Wording } from "./kinds/kind";
import { TRADES_CARRIED } from "./kinds/trades";
import { NOTICE_KINDS, type NoticeKind, type WebhookNotice } from "./notices";

const MAX_LINES = 8;
/** Within Discord's 4,096 characters when every one is escaped, and ntfy's 4,096 bytes. */
const MAX_TEXT_LENGTH = 900;
const ROOM_FOR_THE_REST = 30;

export interface Worded extends Wording {
  event: LogEvent;
}

function textOf(lines: string[], count: number): string {
  const room = MAX_TEXT_LENGTH - (count > 1 ? ROOM_FOR_THE_REST : 0);
  const shown = lines.slice(0, MAX_LINES);
  while (shown.length > 1 && shown.join("\n").length > room) shown.pop();
  const text = shown
    .join("\n")
    .slice(0, room)
    .replace(/\p{Cs}$/u, "");
  return count > shown.length ? `${text}\nAnd ${(count - shown.length).toLocaleString("en-US")} more.` : text;
}

/** The newest of each title comes first, so that a rare thing is not hidden by many of a common one. */
function linesOf(kind: NoticeKind, newestFirst: Worded[]): string[] {
  if (NOTICE_KINDS[kind].isPlainList) return newestFirst.flatMap(({ lines }) => lines);
  const titles = new Set<string>();
  const leading = newestFirst.filter(({ title }) => !titles.has(title) && titles.add(title));
  return [...new Set([...leading, ...newestFirst])].map(({ title, lines }) => `${title}. ${lines.join(" ")}`);
}

/** One notice for `last` and the events before it, oldest first, which are all of one account and kind. */
export function noticeOf(kind: NoticeKind, last: Worded, earlier: Worded[], publicUrl: string): WebhookNotice {
  const { many, manyPath } = NOTICE_KINDS[kind];
  const { seq, account, body } = last.event;
  const all = [last, ...earlier.toReversed()];
  const count = all.reduce((sum, each) => sum + (each.count ?? 1), 0);
  const isAlone = earlier.length === 0;
  return {
    id: `event-${seq}`,
    kind,
    at: body.time,
    account,
    group: all.every(({ group }) => group === last.group) ? last.group : undefined,
    title: isAlone ? last.title : many(count),
    text: textOf(isAlone ? last.lines : linesOf(kind, all), count),
    url: publicUrl + (isAlone ? last.path : (manyPath?.(account) ?? last.path)),
    count: count > 1 ? count : undefined,
    trades: last.trades && all.flatMap(({ trades = [] }) => trades).slice(0, TRADES_CARRIED),
  };
}
