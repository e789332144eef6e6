import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { formatDecimal, formatPrice, shortPrice } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import { dec, rounded } from "@/lib/core/decimal";
import { sameJson } from "@/lib/core/json-patch";
import type { Leg } from "@/lib/core/order";
import type { IsoTime } from "@/lib/core/time";
import type { Quote } from "@/lib/core/venue-read";
import type { GroupFacts, OpenOrder } from "@/lib/core/world/world";
import type { StateRow } from "@/lib/features/decisions/trace/trace";
import { ExpandableMoney } from "./money";
import { LEG_NAMES } from "./wording";

function describeValue(value: unknown): string {
  if (value === null || value === undefined) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(describeValue).join(", ") || "none";
  return typeof value === "object" ? JSON.stringify(value) : formatDecimal(String(value));
}

function describeOrder({ side, unfilledQty, symbol, limitPrice, status }: OpenOrder): string {
  return `${side} ${formatDecimal(unfilledQty)} ${symbol}${limitPrice ? ` at ${formatPrice(limitPrice)}` : ""}, ${status.replace("_", " ")}`;
}

const describeLeg = ({ kind, symbol, qty, price }: Leg): string =>
  `${LEG_NAMES[kind]} for ${formatDecimal(qty)} ${symbol} at ${formatPrice(price)}`;

const describeGroup = ({ name, version, grossRoom }: GroupFacts): string =>
  `${name} v${version}${grossRoom === undefined ? "" : `, room ${formatDecimal(rounded(dec(grossRoom)), 2)}`}`;

const lines = (texts: string[]): ReactNode => <span className="prose-text">{texts.join("\n") || "none"}</span>;

/** The version, and those of its rules that the other side does not share. */
function describeMandate(value: unknown, other: unknown): string[] {
  const { version, ...rules } = value as Record<string, unknown>;
  const otherRules = (other ?? value) as Record<string, unknown>;
  const differing = Object.keys({ ...rules, ...otherRules }).filter(
    (key) => key !== "version" && !sameJson(rules[key] ?? null, otherRules[key] ?? null),
  );
  return [`v${version}`, ...differing.map((key) => `${key}: ${describeValue(rules[key])}`)];
}

function HeldSince({ times }: { times: Record<string, IsoTime | null> }): ReactNode {
  if (Object.keys(times).length === 0) return "none";
  return Object.entries(times).map(([symbol, time]) => (
    <div key={symbol}>
      {symbol} <span className="font-normal text-muted text-xs">since</span> {time ? <Time value={time} /> : "unknown"}
    </div>
  ));
}

function QuoteSide({ side, price }: { side: keyof Quote; price?: string }): ReactNode {
  if (price === undefined) return null;
  return (
    <span className="ml-1 inline-block">
      <span className="font-normal text-muted text-xs">{side}</span> {formatPrice(price)}
    </span>
  );
}

/** What it means that one side lacks a field: a position is flat, and anything else was not asked for. */
const absent = (kind: string): ReactNode =>
  kind === "positions" ? "0" : <span className="font-normal text-muted">not read</span>;

export function FieldValue({ row, side, currency }: { row: StateRow; side: "seen" | "now"; currency: string }): ReactNode {
  const [kind = row.key] = row.key.split(".");
  const field = row[side];
  if (!field) return kind === "liquidationPrices" ? "none" : absent(kind);
  const { value } = field;
  if (value === null) return kind === "halt" ? "none" : "unknown";
  switch (kind) {
    case "cash":
    case "available":
    case "grossExposure":
    case "marginUsed":
    case "equity":
      return <ExpandableMoney value={String(value)} currency={currency} />;
    case "leverage":
      return <Amount value={String(value)} unit="times" />;
    case "liquidationPrices":
      return formatPrice(shortPrice(String(value)));
    case "mandate":
      return lines(describeMandate(value, row[side === "seen" ? "now" : "seen"]?.value));
    case "groups":
      return lines((value as GroupFacts[]).map(describeGroup));
    case "holdings":
      return <HeldSince times={value as Record<string, IsoTime | null>} />;
    case "orders":
      return lines((value as OpenOrder[]).map(describeOrder));
    case "legs":
      return lines((value as Leg[]).map(describeLeg));
    case "quotes":
      return (["bid", "ask", "mark"] as const).map((name) => <QuoteSide key={name} side={name} price={(value as Quote)[name]} />);
    default:
      return describeValue(value);
  }
}
