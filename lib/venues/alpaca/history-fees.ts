import { z } from "zod";
import { type Decimal, dec, decimalSchema, sum, text } from "@/lib/core/decimal";
import type { HistoryFill } from "@/lib/core/history/history";
import { groupBy } from "@/lib/core/records";
import { newYorkDay } from "./history-days";

const SHARE_PLACES = 10;

export const feeSchema = z.object({
  id: z.string(),
  date: z.iso.date().nullish().catch(null),
  order_id: z.string().nullish(),
  symbol: z.string().nullish(),
  description: z.string().nullish(),
  activity_sub_type: z.string().nullish(),
  status: z.string().nullish(),
  net_amount: decimalSchema.nullish(),
  qty: decimalSchema.nullish(),
});
export type AlpacaFee = z.output<typeof feeSchema> & { crypto: boolean };

const unslashed = (symbol: string): string => symbol.replace("/", "");
const isCrypto = (fill: HistoryFill): boolean => fill.symbol.includes("/");
const inAsset = (fee: AlpacaFee): boolean => fee.crypto && !dec(fee.qty ?? 0).eq(0);

/** Whether a fee that names no order could have been charged for this fill. */
function covers(fee: AlpacaFee, fill: HistoryFill): boolean {
  if (fee.crypto !== isCrypto(fill) || (fee.symbol && unslashed(fee.symbol) !== unslashed(fill.symbol))) return false;
  if (fee.crypto) return fill.side === (inAsset(fee) ? "buy" : "sell");
  const description = `${fee.activity_sub_type ?? ""} ${fee.description ?? ""}`;
  if (/\b(REG|TAF|SEC)\b/.test(description)) return fill.side === "sell";
  if (/\b(ORF|OCC)\b/.test(description)) return fill.multiplier !== undefined;
  return /\b(CAT|COM|NRC|NRV)\b/.test(description);
}

/** The last fill takes what rounding left, so that the shares add up to the fee. */
function share(fee: AlpacaFee, fills: readonly HistoryFill[]): void {
  const weightOf = ({ qty, price, multiplier }: HistoryFill): Decimal =>
    inAsset(fee)
      ? dec(qty)
      : dec(qty)
          .times(price)
          .times(multiplier ?? 1);
  const total = dec((inAsset(fee) ? fee.qty : fee.net_amount) ?? 0).neg();
  const weight = sum(fills.map(weightOf));
  let left = total;
  for (const fill of fills) {
    const part = fill === fills.at(-1) ? left : total.times(weightOf(fill)).div(weight).round(SHARE_PLACES);
    left = left.minus(part);
    fill.fee = text(part.plus(fill.fee));
    if (inAsset(fee)) Object.assign(fill, { feeCurrency: fill.symbol.split("/")[0], feeInAsset: true });
  }
}

/**
 * Alpaca charges fees as activities of their own. Each is shared among the fills of its order or, without one,
 * the fills that it covers on its day or the day before. Returns the fees that belong to no fill here.
 */
export function chargeFees(fills: readonly HistoryFill[], fees: readonly AlpacaFee[]): AlpacaFee[] {
  if (fees.length === 0) return [];
  const byOrder = groupBy(fills, ({ orderId }) => orderId);
  const byDay = groupBy(fills, ({ at }) => newYorkDay(at));
  const fillsOf = (fee: AlpacaFee): HistoryFill[] => {
    if (fee.order_id) return byOrder.get(fee.order_id) ?? [];
    const named = /\bon (\d{4}-\d\d-\d\d)/.exec(fee.description ?? "")?.[1];
    // Midnight UTC is the evening before in New York.
    const days = named ? [named] : fee.date ? [fee.date, newYorkDay(`${fee.date}T00:00:00Z`)] : [];
    return days.map((day) => (byDay.get(day) ?? []).filter((fill) => covers(fee, fill))).find(({ length }) => length > 0) ?? [];
  };
  const unplaced: AlpacaFee[] = [];
  for (const fee of fees) {
    // A fill's fee has one currency.
    const owners = fillsOf(fee).filter((fill) => fill.fee === "0" || Boolean(fill.feeInAsset) === inAsset(fee));
    if (owners.length > 0) share(fee, owners);
    else unplaced.push(fee);
  }
  return unplaced;
}
