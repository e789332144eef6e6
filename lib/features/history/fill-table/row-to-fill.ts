import { dec, text } from "@/lib/core/decimal";
import type { HistoryFill } from "@/lib/core/history/history";
import { isTicker, labelSchema, symbolSchema } from "@/lib/core/names";
import { type FileRow, needsOption, type ReadOptions } from "@/lib/features/tables";
import { directionOf, type FillField, noteIn } from "./fields";
import type { FillRows } from "./fill-rows";

export const isAssetName = (name: string): boolean => isTicker(name, 12);
const PAIR = /^([A-Z0-9\p{Lo}]+)(?:\/([A-Z]{3,5})|[-_](USD[A-Z]?|EUR|GBP|BTC|ETH))$/u;
const WITH_UNIT = /^(.*[\d)])\s?([A-Z\p{Lo}]{2,12})$/u;

/** Checks each distinct cell once, and lets a million fills share one copy of it. */
function checkedOnce(
  rows: FillRows,
  field: FillField,
  expected: string,
  isValid: (name: string) => boolean,
): (row: FileRow) => string {
  const known = new Map([["", ""]]);
  return (row) => {
    const cell = rows.cell(row, field);
    const name = known.get(cell) ?? cell.toUpperCase().replace(/\s+/g, " ");
    if (!known.has(cell) && !isValid(name)) throw rows.fault(row, field, expected);
    known.set(cell, name);
    return name;
  };
}

/** The fill's `id` and `orderId` are empty where the row has none, and its `currency` is always set. */
export function fillReader(rows: FillRows, fileName: string, options: ReadOptions): (row: FileRow) => HistoryFill {
  const symbolOf = checkedOnce(
    rows,
    "symbol",
    "a symbol such as AAPL or BTC/USD, of at most 40 characters",
    (name) => symbolSchema.safeParse(name).success,
  );
  const currencyOf = checkedOnce(rows, "currency", "a currency such as USD", isAssetName);
  const feeCurrencyOf = checkedOnce(rows, "feeCurrency", "a currency such as USD", isAssetName);
  const headerCurrency = /^[A-Z]{3,4}$/.exec(noteIn(rows.header("price")) ?? "")?.[0];
  const label = (row: FileRow, field: FillField): string => {
    const cell = rows.cell(row, field);
    if (cell && !labelSchema.safeParse(cell).success) throw rows.fault(row, field, "one line of at most 128 characters");
    return cell;
  };
  const amount = (row: FileRow, field: FillField): { value: string; unit?: string } => {
    const cell = rows.cell(row, field);
    const [, digits = cell, unit] = WITH_UNIT.exec(cell) ?? [];
    // Beyond ASCII a unit must be the pair's own asset, since a sign such as 万 multiplies the number.
    const isUnknown = unit && /\p{Lo}/u.test(unit) && unit !== PAIR.exec(rows.cell(row, "symbol"))?.[1];
    if (isUnknown) throw rows.fault(row, field, "a number");
    const optional = field === "fee" || field === "commission";
    return { value: optional ? rows.optionalNumber(row, field, digits) : rows.number(row, field, digits), unit };
  };

  return (row) => {
    const at = rows.time(row);
    const symbol = symbolOf(row);
    if (!symbol) throw rows.fault(row, "symbol", "a symbol");
    const signed = amount(row, "qty").value;
    const negative = signed.startsWith("-");
    const direction = directionOf(rows.header("side") ? rows.cell(row, "side") : negative ? "sell" : "buy");
    if (!direction) throw rows.fault(row, "side", "buy or sell");
    if (signed === "0" || (negative && direction.side === "buy")) throw rows.fault(row, "qty", "a quantity greater than 0");
    const price = amount(row, "price");
    if (price.value.startsWith("-")) throw rows.fault(row, "price", "a price that is not negative");

    const [, base, slashed, dashed] = PAIR.exec(symbol) ?? [];
    const currency = currencyOf(row) || (price.unit ?? headerCurrency ?? slashed ?? dashed ?? options.currency);
    if (!currency)
      throw needsOption({ needs: "currency" }, `${fileName}, line ${row.line}: it does not say which currency the price is in.`);
    const [fee, commission] = [amount(row, "fee"), amount(row, "commission")];
    if (fee.unit && commission.unit && fee.unit !== commission.unit)
      throw rows.fault(row, "commission", `an amount in ${fee.unit}`);
    const fill: HistoryFill = {
      id: label(row, "id"),
      orderId: label(row, "orderId"),
      at,
      symbol,
      side: direction.side,
      qty: negative ? signed.slice(1) : signed,
      price: price.value,
      fee: commission.value === "0" ? fee.value : text(dec(fee.value).plus(commission.value)),
      currency,
    };
    if (direction.sale) fill.sale = direction.sale;
    if (rows.cell(row, "account")) fill.book = label(row, "account");
    const feeCurrency = feeCurrencyOf(row) || (fee.unit ?? commission.unit ?? currency);
    if (feeCurrency !== currency && fill.fee !== "0") {
      fill.feeCurrency = feeCurrency;
      if (feeCurrency === (base ?? symbol) || feeCurrency + currency === symbol) fill.feeInAsset = true;
    }
    for (const field of ["multiplier", "stopLoss"] as const) {
      const value = rows.optionalNumber(row, field);
      if (value.startsWith("-")) throw rows.fault(row, field, "a number greater than 0");
      if (value !== "0") fill[field] = value;
    }
    return fill;
  };
}
