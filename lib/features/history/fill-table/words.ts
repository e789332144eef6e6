import type { HistoryFill } from "@/lib/core/history/history";

type Direction = Pick<HistoryFill, "side" | "sale">;

const SIDES: [RegExp, Direction][] = [
  [/^((market|limit)?buy(toopen|toclose|tocover)?|b|bot|bought|bto|btc|cover|purchase|kauf|achat|compra)$/, { side: "buy" }],
  [/^((market|limit)?sell|s|sld|sold|sale|verkauf|vente|venta|venda)$/, { side: "sell" }],
  [/^(selltoclose|stc)$/, { side: "sell", sale: "long" }],
  [/^(sellshort|shortsell|selltoopen|sto|ss)$/, { side: "sell", sale: "short" }],
];

export function directionOf(cell: string): Direction | undefined {
  const word = cell.toLowerCase().replace(/[^a-z]/g, "");
  return SIDES.find(([spellings]) => spellings.test(word))?.[1];
}

const CASH_MOVEMENT = /\b(deposit|withdraw(?:al)?|funding|dividend|interest|transfer|balance|fee|tax|rebate|journal)s?\b/i;
const TOTAL = /^(grand |sub-? ?)?(totals?|sum|summe|gesamt)\b/i;

/** The kind of a row that moves cash and is no fill. */
export const cashMovementIn = (cell: string): string | undefined =>
  CASH_MOVEMENT.exec(cell.replaceAll("_", " "))?.[1]?.toLowerCase();

export const isTotal = (cell: string): boolean => TOTAL.test(cell);
export const isUnfilled = (status: string): boolean => /^(cancell?ed|rejected|expired|failed|pending|new|working)$/i.test(status);
