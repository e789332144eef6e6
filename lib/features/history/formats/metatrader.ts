import { dec, sum, text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { digestOf } from "@/lib/core/history/fill-ids";
import { type History, type HistoryFill, sortedBy } from "@/lib/core/history/history";
import { type FileTable, firstRows, needsOption, type ReadOptions } from "@/lib/features/tables";
import { type CellReader, cellReader, type NamedCell } from "./cell-reader";
import { accountFacts, type DealCells, DIRECTION, dealRows, dealsHeader, orderStops, SIDE } from "./metatrader-layout";

/** A CSV is parsed as it is walked, and a long one of another format should not be parsed whole to find that out. */
const CSV_ROWS_SEARCHED = 20_000;
const TICKET_DIGITS = 20;
const REVERSAL = /^in\/?out$/i;

export const isMetaTrader = (tables: readonly FileTable[]): boolean =>
  tables.some((table) => dealsHeader(table.kind === "csv" ? firstRows(table, CSV_ROWS_SEARCHED) : table.rows) !== null);

function fillOf(deal: DealCells, stop: NamedCell | undefined, hedging: boolean, read: CellReader): HistoryFill {
  if (!SIDE.test(deal.type.text)) throw read.fault(deal.type, "buy or sell");
  if (!DIRECTION.test(deal.direction.text)) throw read.fault(deal.direction, "in, out, in/out or out by");
  if (!/^\d{1,20}$/.test(deal.deal.text)) throw read.fault(deal.deal, "a ticket number");
  // Columns in another language are found by place. One more at the end would make the balance pass for the profit.
  if (/^in$/i.test(deal.direction.text) && !/^profit$/i.test(deal.profit.name) && read.amount(deal.profit) !== "0") {
    throw read.fault(deal.profit, "the profit of an opening deal, 0, in a report with no columns added");
  }
  const side = deal.type.text.toLowerCase() === "buy" ? "buy" : "sell";
  const closes = /^out/i.test(deal.direction.text);
  const terms = {
    symbol: read.symbol(deal.symbol),
    side,
    qty: read.positive(deal.volume),
    price: read.number(deal.price),
  } as const;
  const stopLoss = stop && !closes ? read.amount(stop) : "0";
  return {
    // Every run of the tester numbers its deals from 1.
    id: `${deal.deal.text}-${digestOf(Object.values(terms)).slice(0, 8)}`,
    orderId: /^[1-9]\d{0,19}$/.test(deal.order.text) ? deal.order.text : `deal-${deal.deal.text}`,
    at: read.time(deal.time),
    ...terms,
    fee: text(sum([deal.commission, deal.fee, deal.swap].map(read.amount)).neg()),
    realized: /^in$/i.test(deal.direction.text) ? read.amount(deal.profit) : read.number(deal.profit),
    ...(closes && { closes }),
    ...(hedging && { book: (side === "buy") === closes ? "short" : "long" }),
    ...(dec(stopLoss).gt(0) && { stopLoss }),
  };
}

/** Reads the Deals of a MetaTrader 5 history or tester report. Volume is in lots, so profit is the report's own. */
export function readMetaTrader(tables: readonly FileTable[], fileName: string, options: ReadOptions = {}): History {
  const rows = tables.flatMap((table) => [...table.rows]);
  const found = dealsHeader(rows);
  if (!found) throw refusal("invalid_input", `${fileName}: it has no Deals table, which a MetaTrader 5 report has.`);
  const deals = dealRows(rows, found.header, found.columns);
  const stops = orderStops(rows);
  const account = accountFacts(rows.slice(0, rows.indexOf(found.header)));
  const currency = account.currency ?? options.currency;
  if (!currency) throw needsOption({ needs: "currency" }, `${fileName}: it does not say which currency the account is in.`);

  const numbers = deals.flatMap(({ volume, price, profit }) => [volume, price, profit]);
  const read = cellReader({ numbers, times: deals.map(({ time }) => time) }, fileName, options);
  // Only a netting account reverses a position in one deal.
  const hedging = !account.netting && !deals.some(({ direction }) => REVERSAL.test(direction.text));
  const fills = new Map<string, HistoryFill>();
  const skipped = new Map<string, number>();
  let repeats = 0;
  for (const deal of deals) {
    const type = deal.type.text.toLowerCase().slice(0, 40);
    const isCash = type !== "" && !SIDE.test(type) && deal.direction.text === "";
    if (isCash || /cancell?ed/.test(type)) {
      skipped.set(type, (skipped.get(type) ?? 0) + 1);
      continue;
    }
    const fill = fillOf(deal, stops.get(deal.order.text), hedging, read);
    if (fills.has(fill.id)) repeats += 1;
    else fills.set(fill.id, fill);
  }

  const charged = [...skipped.keys()].some((type) => /commission|charge/.test(type));
  return {
    format: "mt5",
    venue: "mt5",
    currency,
    fills: sortedBy([...fills.values()], ({ at, id }) => at + id.slice(0, id.indexOf("-")).padStart(TICKET_DIGITS, "0")),
    gaps: charged ? ["Commissions and charges that were booked apart from any deal are in no trade's result."] : [],
    repeats,
    skipped: Object.fromEntries(skipped),
  };
}
