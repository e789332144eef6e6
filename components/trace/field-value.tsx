import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { formatDecimal, formatPrice } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { Field } from "@/lib/core/messages";
import type { Leg } from "@/lib/core/order";
import type { OpenOrder } from "@/lib/core/snapshot/world";
import type { Quote } from "@/lib/core/venue-read";
import { LEG_NAMES, nameField } from "./wording";

const MONEY_FIELDS = ["cash", "available", "equity", "dayStartEquity", "peakEquity"];
const TIME_FIELDS = ["holdings", "exits"];

function describeValue(value: unknown): string {
  if (value === null || value === undefined) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return formatDecimal(String(value));
  const parts = Array.isArray(value)
    ? value.map(describeValue)
    : Object.entries(value).map(([key, part]) => `${nameField(key).toLowerCase()} ${describeValue(part)}`);
  return parts.join(", ") || "none";
}

function describeOrder({ side, unfilledQty, symbol, limitPrice, status }: OpenOrder): string {
  return `${side} ${formatDecimal(unfilledQty)} ${symbol}${limitPrice ? ` at ${formatPrice(limitPrice)}` : ""}, ${status.replace("_", " ")}`;
}

const describeLeg = ({ kind, symbol, qty, price }: Leg): string =>
  `${LEG_NAMES[kind]} for ${formatDecimal(qty)} ${symbol} at ${formatPrice(price)}`;

const lines = (texts: string[]): ReactNode => <span className="prose-text">{texts.join("\n") || "none"}</span>;

export function FieldValue({ name, field, currency }: { name: string; field: Field | null; currency: string }): ReactNode {
  const [kind = name] = name.split(".");
  if (!field)
    return <span className="font-normal text-muted">{kind === "quotes" || kind === "tradable" ? "not read" : "none"}</span>;
  const { value } = field;
  if (value === null) return kind === "halt" ? "none" : "unknown";
  if (MONEY_FIELDS.includes(kind)) return <Amount value={String(value)} unit="money" currency={currency} />;
  if (TIME_FIELDS.includes(kind)) return <Time value={String(value)} />;
  if (kind === "orders") return lines((value as OpenOrder[]).map(describeOrder));
  if (kind === "legs") return lines((value as Leg[]).map(describeLeg));
  if (kind !== "quotes") return describeValue(value);
  const { bid, ask } = value as Quote;
  return (
    <>
      <span className="font-normal text-muted text-xs">bid</span> {formatPrice(bid)}{" "}
      <span className="ml-1 font-normal text-muted text-xs">ask</span> {formatPrice(ask)}
    </>
  );
}
