import { type FileRow, spelledTime } from "@/lib/features/tables";
import { type NamedCell, plain } from "./cell-reader";

const FIELDS = [
  "time",
  "deal",
  "symbol",
  "type",
  "direction",
  "volume",
  "price",
  "order",
  "commission",
  "fee",
  "swap",
  "profit",
] as const;
type Field = (typeof FIELDS)[number];
type Columns = Record<Field, number>;
export type DealCells = Record<Field, NamedCell>;

export const DIRECTION = /^(in|out|in\/out|inout|out by)$/i;
export const SIDE = /^(buy|sell)$/i;
const NARROWEST = 13;
const WIDEST = 15;
const STOP_HEADER = /^S ?\/ ?L$/i;

const isTime = (cell = ""): boolean => spelledTime(cell) !== null;
const looksLikeDeal = ({ cells }: FileRow): boolean =>
  /^\d+$/.test(cells[1] ?? "") && SIDE.test(cells[3] ?? "") && DIRECTION.test(cells[4] ?? "");

function namedColumns({ cells }: FileRow): Columns | null {
  if (!cells.some((cell) => /^deal$/i.test(cell))) return null;
  const names = cells.map(plain);
  const columns = Object.fromEntries(FIELDS.map((field) => [field, names.indexOf(field)])) as Columns;
  return [columns.time, columns.type, columns.direction, columns.volume, columns.profit].includes(-1) ? null : columns;
}

/** In any language the columns stand in one order. Between Order and Swap are Commission, then Fee, and a hidden Cost before both. */
function placedColumns({ cells }: FileRow): Columns | null {
  const width = cells.findLastIndex(Boolean) + 1;
  if (width < NARROWEST || width > WIDEST) return null;
  const commission = width === WIDEST ? 9 : 8;
  const first = { time: 0, deal: 1, symbol: 2, type: 3, direction: 4, volume: 5, price: 6, order: 7 };
  return { ...first, commission, fee: width > NARROWEST ? commission + 1 : -1, swap: width - 4, profit: width - 3 };
}

/** The header of the Deals table: by its English names, or else as the row above the first rows that look like deals. */
export function dealsHeader(rows: Iterable<FileRow>): { header: FileRow; columns: Columns } | null {
  let above: FileRow | null = null;
  for (const row of rows) {
    const columns = namedColumns(row) ?? (above && looksLikeDeal(row) ? placedColumns(above) : null);
    if (columns) return { header: above && looksLikeDeal(row) ? above : row, columns };
    if (!/^\d+$/.test(row.cells[1] ?? "")) above = row;
  }
  return null;
}

/** The rows of the Deals table, without totals. The tables that follow it have times and tickets too. */
export function dealRows(rows: readonly FileRow[], header: FileRow, columns: Columns): DealCells[] {
  const deals: DealCells[] = [];
  let inDeals = true;
  for (const { line, cells } of rows.slice(rows.indexOf(header) + 1)) {
    const cellOf = (field: Field): NamedCell => ({
      line,
      name: header.cells[columns[field]] ?? field,
      text: cells[columns[field]] ?? "",
    });
    const deal = Object.fromEntries(FIELDS.map((field) => [field, cellOf(field)])) as DealCells;
    // A spreadsheet may have given the tickets a decimal point.
    for (const ticket of [deal.deal, deal.order]) ticket.text = ticket.text.replace(/[.,]0$/, "");
    const isEntry =
      (deal.type.text !== "" && /^\d+$/.test(deal.deal.text)) || SIDE.test(deal.type.text) || isTime(deal.time.text);
    if (isEntry && (inDeals || DIRECTION.test(deal.direction.text))) deals.push(deal);
    else if (/\p{L}/u.test(cells.join(""))) inDeals = deal.direction.text === deal.direction.name;
  }
  return deals;
}

/** The stop that each order was placed with, by ticket. The Positions table has only the last stop, which may have been trailed. */
export function orderStops(rows: readonly FileRow[]): Map<string, NamedCell> {
  const stops = new Map<string, NamedCell>();
  let column = -1;
  for (const { line, cells } of rows) {
    const found = cells.findIndex((cell) => STOP_HEADER.test(cell));
    if (found >= 0) column = found;
    // Only an order's volume is written as filled / asked.
    else if (/\d ?\/ ?\d/.test(cells[4] ?? "")) stops.set(cells[1] ?? "", { line, name: "S / L", text: cells[column] ?? "" });
  }
  return stops;
}

/** A history says "Account: 123 (USD, Server, real, Hedge)", and a tester's report "Currency: USD". */
export function accountFacts(preamble: readonly FileRow[]): { currency?: string; netting: boolean } {
  const labelled = preamble.map(({ cells }) => cells.filter(Boolean)).filter(([label]) => /[:：]$/.test(label ?? ""));
  const account = labelled.map(([, value]) => /^\d+\s*\(([A-Z]{3,5}),(.*)\)/.exec(value ?? "")).find(Boolean);
  const currencies = new Set(Intl.supportedValuesOf("currency"));
  const stated =
    labelled.find(([label, value]) => plain(label ?? "") === "currency" && /^[A-Z]{3,5}$/.test(value ?? "")) ??
    labelled.findLast(([, value]) => currencies.has(value ?? ""));
  return { currency: account?.[1] ?? stated?.[1], netting: /netting/i.test(account?.[2] ?? "") };
}
