import type { IsoTime } from "@/lib/core/time";
import { AGENT_KINDS } from "./kinds/agents";
import { BREAK_KINDS } from "./kinds/breaks";
import { HALT_KINDS } from "./kinds/halts";
import { HOLD_KINDS } from "./kinds/holds";
import type { KindRule, NoticeTrade } from "./kinds/kind";
import { LIMIT_KINDS } from "./kinds/limits";
import { REPORT_KINDS } from "./kinds/reports";
import { SERVER_KINDS } from "./kinds/server";
import { TRADE_KINDS } from "./kinds/trades";
import { VENUE_KINDS } from "./kinds/venues";

/** What is sent to a webhook. It never carries a rationale or any other text of a model's. */
export interface WebhookNotice {
  /** The same on every attempt, so that a receiver can drop a repeat. */
  id: string;
  kind: NoticeKind | "test";
  at: IsoTime;
  account: string | null;
  /** Set if all that it tells of is about one group. */
  group?: string;
  title: string;
  text: string;
  url: string;
  /** How many things it sums up, if more than one. */
  count?: number;
  /** For the kind `trade`, newest first. */
  trades?: NoticeTrade[];
}

/** In the order of the form that adds a webhook. */
const KIND_RULES = {
  ...HOLD_KINDS,
  ...HALT_KINDS,
  ...LIMIT_KINDS,
  ...BREAK_KINDS,
  ...AGENT_KINDS,
  ...VENUE_KINDS,
  ...SERVER_KINDS,
  ...TRADE_KINDS,
  ...REPORT_KINDS,
};

export type NoticeKind = keyof typeof KIND_RULES;
export const NOTICE_KINDS: Record<NoticeKind, KindRule> = KIND_RULES;
export const NOTICE_KIND_NAMES = Object.keys(NOTICE_KINDS) as NoticeKind[];
