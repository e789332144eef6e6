import type { Database } from "@/db/database";
import type { EventType, LogEvent } from "@/lib/core/events/events";
import type { RoundTrip } from "@/lib/core/trade";

/** A trade's figures, without anything that its author wrote about it. */
export type NoticeTrade = Pick<
  RoundTrip,
  "id" | "symbol" | "direction" | "openedAt" | "closedAt" | "peakQty" | "entryPrice" | "exitPrice" | "net" | "currency"
>;

export interface Wording {
  title: string;
  /** A line for each thing that it tells of, newest first. */
  lines: string[];
  path: string;
  /** How many things it tells of, if more than one. */
  count?: number;
  trades?: NoticeTrade[];
  group?: string;
}

export interface KindRule {
  label: string;
  events: EventType[];
  /** It is sent before every other kind. */
  urgent?: true;
  /** The title of a notice that sums up several. */
  many(count: number): string;
  /** Its events all have one title, which that notice does not repeat on each line. */
  isPlainList?: true;
  /** Where that notice leads, if not where the newest of them does. */
  manyPath?(account: string | null): string;
  /** Takes one account's events, oldest first. Null for one that needs no notice. */
  word(events: LogEvent[], db: Database): Promise<(Wording | null)[]>;
}

/** By the name of the kind. No event belongs to two kinds. */
export type KindRules = Record<string, KindRule>;

type OneLine = { title: string; text: string; path: string; group?: string } | null;

/** A kind whose events are worded one by one, in one line each. */
export function eachOf<Type extends EventType>(
  types: Type[],
  wordOne: (event: LogEvent<Type>, db: Database) => OneLine | Promise<OneLine>,
): Pick<KindRule, "events" | "word"> {
  async function word(events: LogEvent[], db: Database): Promise<(Wording | null)[]> {
    const worded = [];
    for (const event of events) worded.push(await wordOne(event as LogEvent & LogEvent<Type>, db));
    return worded.map((one) => one && { title: one.title, lines: [one.text], path: one.path, group: one.group });
  }
  return { events: types, word };
}

export const formatCount = (count: number): string => count.toLocaleString("en-US");
