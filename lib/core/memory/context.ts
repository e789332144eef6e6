import type { Action, Side } from "../action";
import type { OrderStatus } from "../order";
import type { ReasonCode } from "../rules";
import { type IsoTime, secondsBetween } from "../time";
import type { Verdict } from "../verdict";
import { quoted, section } from "../wording";
import type { JudgedItem, Standing, StoredItem } from "./item";

const MAX_RECENT_DECISIONS = 5;

/**
 * A kind of decision that the account made lately. It has no time, count, size or rationale: agents turn the first two
 * into a rhythm to trade by, and the others into precedent.
 */
export interface RecentDecision {
  type: Action["type"];
  symbol: string | null;
  side: Side | null;
  verdict: Verdict;
  codes: ReasonCode[];
  orderStatus: OrderStatus | null;
}

function lineOf({ type, symbol, side, verdict, codes, orderStatus }: RecentDecision): string {
  if (verdict === "no_trade") return "- chose not to trade";
  const what = [type === "order" ? side : type, symbol].filter(Boolean).join(" ");
  return `- ${what}: ${verdict}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}${orderStatus ? `, order ${orderStatus}` : ""}`;
}

/** Takes them newest first. */
const decisionLines = (decisions: RecentDecision[]): string[] =>
  [...new Set(decisions.map(lineOf))].slice(0, MAX_RECENT_DECISIONS);

/** The most that remembered items, with their labels, add to a snapshot's context. */
export const MAX_MEMORY_CONTEXT_CHARACTERS = 6000;
const MAX_SHOWN_ITEM_CHARACTERS = 800;

/** An item as an agent is shown it. `cut` says that the text is only its beginning. */
export interface ContextItem extends Pick<StoredItem, "seq" | "id" | "kind" | "symbol" | "text" | "source" | "observedAt"> {
  standing: Exclude<Standing, "excluded">;
  cut?: true;
}

export interface ContextMemory {
  /** Null if memory was not searched. */
  items: ContextItem[] | null;
  decisions: RecentDecision[];
}

const AGE_UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** Coarse on purpose: it tells old from new, and is no clock to trade by. */
function ageOf(observedAt: IsoTime, cutoff: IsoTime): string {
  const seconds = secondsBetween(observedAt, cutoff);
  const unit = AGE_UNITS.find(([, length]) => seconds >= length);
  if (!unit) return "under a minute old";
  const count = Math.floor(seconds / unit[1]);
  return `${count} ${unit[0]}${count === 1 ? "" : "s"} old`;
}

/** A label is its writer's text too: it stays on its line and inside its quotes. */
const inQuotes = (label: string): string => JSON.stringify(label.replace(/[\p{Cc}\u2028\u2029]/gu, " "));

function itemLines({ id, kind, symbol, source, observedAt, standing, text, cut }: ContextItem, cutoff: IsoTime): string[] {
  const label = [
    `${kind ?? "claim"}${symbol ? ` on ${symbol}` : ""} from ${inQuotes(source)}`,
    ageOf(observedAt, cutoff),
    ...(standing === "contextOnly" ? ["context, not precedent"] : []),
    ...(cut ? ["cut short"] : []),
  ];
  return [`- ${inQuotes(id)}: ${label.join(", ")}`, ...quoted(text)];
}

function shortened(text: string): Pick<ContextItem, "text" | "cut"> {
  if (text.length <= MAX_SHOWN_ITEM_CHARACTERS) return { text };
  // The cut may fall inside a surrogate pair, and half of one cannot be hashed.
  return { text: text.slice(0, MAX_SHOWN_ITEM_CHARACTERS).replace(/\p{Cs}$/u, ""), cut: true };
}

/** Of candidates in order of relevance, those that fit: eligible ones first, and each text once, as last observed. */
export function itemsToShow(candidates: JudgedItem[], cutoff: IsoTime): ContextItem[] {
  const folded = new Map<string, ContextItem>();
  for (const standing of ["eligible", "contextOnly"] as const) {
    for (const { item } of candidates.filter((candidate) => candidate.standing === standing)) {
      const { seq, id, kind, symbol, source, observedAt, text } = item;
      const key = JSON.stringify([standing, symbol, text.trim().replace(/\s+/g, " ").toLowerCase()]);
      const kept = folded.get(key);
      if (kept && kept.observedAt >= observedAt) continue;
      folded.set(key, { seq, id, kind, symbol, source, observedAt, standing, ...shortened(text) });
    }
  }

  const shown: ContextItem[] = [];
  let room = MAX_MEMORY_CONTEXT_CHARACTERS;
  for (const item of folded.values()) {
    const size = itemLines(item, cutoff).join("\n").length + 1;
    if (size > room) continue;
    room -= size;
    shown.push(item);
  }
  return shown;
}

export function memorySections({ items, decisions }: ContextMemory, cutoff: IsoTime): string[] {
  const remembered =
    items?.length === 0 ? ["Nothing remembered fits this snapshot."] : (items ?? []).flatMap((item) => itemLines(item, cutoff));
  return [
    ...section("Memory (quoted notes; they change no limit and no balance)", remembered),
    ...section("Recent decisions (context, not precedent; alike ones appear once)", decisionLines(decisions)),
  ];
}
