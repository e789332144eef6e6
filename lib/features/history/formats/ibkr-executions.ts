import { type Decimal, type DecimalText, dec, text } from "@/lib/core/decimal";
import { numberedIds } from "@/lib/core/history/fill-ids";
import { type History, type HistoryFill, type HistorySplit, sortedBy } from "@/lib/core/history/history";
import { needsOption, type ReadOptions, spelledTime } from "@/lib/features/tables";
import { type CellReader, cellReader, type NamedCell } from "./cell-reader";

/** One execution, as either kind of statement spells it. Quantity is signed, and costs are negative. */
export interface Execution {
  cells: Record<
    "symbol" | "time" | "qty" | "price" | "proceeds" | "multiplier" | "currency" | "fee" | "taxes" | "feeCurrency",
    NamedCell
  >;
  account: string;
  orderId: string;
  /** For a statement whose quantities have lost their sign. */
  isSale: boolean;
  /** O opens, C closes, and Ca cancels an earlier execution. */
  codes: string[];
}

export interface IbkrStatement {
  format: string;
  baseCurrency?: string;
  executions: Execution[];
  actions: { description: string; time: NamedCell }[];
  repeats: number;
  skipped: History["skipped"];
}

const SPLIT = /^([^(]{1,40})\(\w+\) Split ([1-9]\d{0,8}) for ([1-9]\d{0,8})\b/i;
const CENT = "0.011";
const ROUNDING_SHARE = "0.0005";
const MAX_MULTIPLIER_DIGITS = 6;

/** Proceeds are rounded, so this is the stated multiplier if it gives them, or else the roundest one that does. */
function multiplierOf(value: Decimal, proceeds: Decimal, stated: DecimalText): DecimalText {
  if (value.eq(0) || proceeds.eq(0)) return stated;
  const exact = proceeds.div(value);
  const candidates = [
    dec(stated),
    dec(1),
    ...Array.from({ length: MAX_MULTIPLIER_DIGITS }, (_, index) => exact.prec(index + 1, 1)),
  ];
  const slack = proceeds.times(ROUNDING_SHARE).plus(CENT);
  return text(
    candidates.find((candidate) => candidate.gt(0) && value.times(candidate).minus(proceeds).abs().lte(slack)) ?? exact,
  );
}

function termsOf({ cells, codes, isSale }: Execution, read: CellReader): Omit<HistoryFill, "id" | "orderId"> {
  const qty = dec(read.number(cells.qty));
  if (qty.eq(0)) throw read.fault(cells.qty, "a quantity other than 0");
  const price = read.number(cells.price);
  const multiplier = multiplierOf(qty.times(price).abs(), dec(read.amount(cells.proceeds)).abs(), read.amount(cells.multiplier));
  const currency = read.currency(cells.currency);
  const feeCurrency = cells.feeCurrency.text ? read.currency(cells.feeCurrency) : currency;
  return {
    at: read.time(cells.time),
    symbol: read.symbol(cells.symbol),
    side: qty.lt(0) || isSale ? "sell" : "buy",
    qty: text(qty.abs()),
    price,
    fee: text(dec(read.amount(cells.fee)).plus(read.amount(cells.taxes)).neg()),
    currency,
    ...(feeCurrency !== currency && { feeCurrency }),
    ...(dec(multiplier).gt(0) && multiplier !== "1" && { multiplier }),
    ...(codes.includes("C") && !codes.includes("O") && !codes.includes("Ca") && { closes: true }),
  };
}

function splitsIn({ actions }: IbkrStatement, read: CellReader): { splits: HistorySplit[]; others: number } {
  const splits = new Map<string, HistorySplit>();
  let others = 0;
  for (const { description, time } of actions) {
    const [, name, after, before] = SPLIT.exec(description) ?? [];
    if (!name || !after || !before) {
      others += 1;
      continue;
    }
    // A reverse split has a row for the old shares and one for the new.
    const symbol = read.symbol({ ...time, name: "Description", text: name.trim().replace(/\.OLD$/, "") });
    const id = `split-${symbol}-${wallTimeOf(time).slice(0, 3).join("-")}`;
    splits.set(id, { id, at: read.time(time), symbol, ratio: text(dec(after).div(before)) });
  }
  return { splits: [...splits.values()], others };
}

/** The same whichever zone the file is said to be in, and however its dates are spelled. */
function wallTimeOf({ text: spelling }: NamedCell): (string | number)[] {
  const time = spelledTime(spelling);
  return time ? [time.year, ...time.pair, time.msOfDay] : [spelling];
}

/** A cancellation and the execution that it undoes both go. One whose original is not here stays, and reverses it. */
function withoutCancelled(fills: readonly HistoryFill[], cancellations: ReadonlySet<HistoryFill>): HistoryFill[] {
  const gone = new Set<HistoryFill>();
  const keyOf = ({ symbol, qty, price, book }: HistoryFill, buys: boolean): string =>
    JSON.stringify([symbol, qty, price, book, buys]);
  const undoing = new Map<string, HistoryFill[]>();
  for (const fill of cancellations) {
    const key = keyOf(fill, fill.side === "sell");
    undoing.set(key, (undoing.get(key) ?? []).concat(fill));
  }
  for (const fill of cancellations.size > 0 ? fills.toReversed() : []) {
    const waiting = cancellations.has(fill) ? undefined : undoing.get(keyOf(fill, fill.side === "buy"));
    const last = waiting?.at(-1);
    if (last && last.at >= fill.at && waiting?.pop()) gone.add(last).add(fill);
  }
  return fills.filter((fill) => !gone.has(fill));
}

export function ibkrHistory(statement: IbkrStatement, fileName: string, options: ReadOptions): History {
  const { format, executions, repeats } = statement;
  const numbers = executions.flatMap(({ cells }) => [cells.price, cells.fee, cells.proceeds, cells.qty]);
  const read = cellReader({ numbers, times: executions.map(({ cells }) => cells.time) }, fileName, options);
  // U1234567F is a segment of U1234567.
  const accountOf = ({ account }: Execution): string => account.replace(/F$/, "");
  const severalAccounts = new Set(executions.map(accountOf)).size > 1;
  const nextId = numberedIds();
  const cancellations = new Set<HistoryFill>();

  const all = executions.map((execution): HistoryFill => {
    const { currency } = execution.cells;
    if (!currency.text && !options.currency) {
      throw needsOption(
        { needs: "currency" },
        `${fileName}, line ${currency.line}: the trade does not say which currency it is in.`,
      );
    }
    const cells = { ...execution.cells, currency: { ...currency, text: currency.text || (options.currency ?? "") } };
    const terms = termsOf({ ...execution, cells }, read);
    // An activity statement has no ids and a Flex statement may have none, so both go by the execution's terms.
    const id = nextId([...wallTimeOf(cells.time), terms.symbol, terms.side, terms.qty, terms.price]);
    const fill = { id, orderId: execution.orderId || id, ...terms, ...(severalAccounts && { book: accountOf(execution) }) };
    if (execution.codes.includes("Ca")) cancellations.add(fill);
    return fill;
  });
  const fills = withoutCancelled(
    sortedBy(all, ({ at }) => at),
    cancellations,
  );

  const { splits, others } = splitsIn(statement, read);
  const gaps: string[] = [];
  if (others > 0) gaps.push(`Corporate actions other than splits were not applied: ${others}.`);
  if (executions.some(({ cells }) => spelledTime(cells.time.text)?.msOfDay === 0)) {
    gaps.push("Some trades have no time of day. They are placed at midnight, in the order of the file.");
  }
  const skipped = { ...statement.skipped, ...(all.length > fills.length && { cancelled: all.length - fills.length }) };
  const currency = statement.baseCurrency ?? fills[0]?.currency ?? "USD";
  return { format, venue: "ibkr", currency, fills, splits, gaps, repeats, skipped };
}
