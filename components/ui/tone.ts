import type { HoldStatus } from "@/lib/core/messages/decisions";
import type { OrderStatus } from "@/lib/core/order";
import type { Verdict } from "@/lib/core/verdict";

export type Tone = "neutral" | "good" | "info" | "warn" | "bad" | "doubt";

export const TONE_CLASSES: Record<Tone, string> = {
  neutral: "bg-hover text-muted",
  good: "bg-good-soft text-good",
  info: "bg-info-soft text-info",
  warn: "bg-warn-soft text-warn",
  bad: "bg-bad-soft text-bad",
  doubt: "bg-doubt-soft text-doubt",
};

export const VERDICT_TONES: Record<Verdict, Tone> = {
  allowed: "good",
  resized: "info",
  held: "warn",
  rejected: "bad",
  abstained: "doubt",
  no_trade: "neutral",
};

export const ORDER_TONES: Record<OrderStatus, Tone> = {
  pending: "info",
  working: "info",
  partially_filled: "info",
  filled: "good",
  cancelled: "neutral",
  expired: "neutral",
  refused: "bad",
  unknown: "doubt",
  not_placed: "neutral",
};

export const HOLD_TONES: Record<HoldStatus, Tone> = {
  waiting: "warn",
  approved: "good",
  declined: "bad",
  expired: "neutral",
  void: "neutral",
  withdrawn: "neutral",
};
