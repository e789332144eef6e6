import { dec, text } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import { digestOf } from "@/lib/core/history/fill-ids";
import type { History, HistoryFill } from "@/lib/core/history/history";
import { type FileTable, quotedCell, type ReadOptions } from "@/lib/features/tables";
import { askForColumns, findLayouts, type Layout } from "./columns";
import { checkFillCount, FillRows, sortOldestFirst } from "./fill-rows";
import { fillReader } from "./row-to-fill";

const termsOf = ({ at, symbol, side, qty, price }: HistoryFill): string[] => [at, symbol, side, qty, price];

type RowsLeftOut = Pick<History, "repeats" | "skipped">;

function readSheet(layout: Layout, fileName: string, options: ReadOptions, leftOut: RowsLeftOut): Map<string, HistoryFill> {
  const rows = new FillRows(layout, fileName, options);
  const read = fillReader(rows, fileName, options);
  const byId = new Map<string, HistoryFill>();
  const copies = new Map<string, number>();
  let sold = false;
  for (const row of rows.fills(leftOut.skipped)) {
    const fill = read(row);
    sold ||= fill.side === "sell";
    // A "Trade ID" may be unique only within a symbol, or be shared by a trade's entry and exit.
    const reference = rows.cell(row, "reference");
    const isNamed = fill.id !== "" || reference !== "";
    fill.id ||= digestOf(reference ? [...termsOf(fill), reference] : termsOf(fill));
    const twin = byId.get(fill.id);
    if (twin && isNamed) {
      if (String(termsOf(twin)) !== String(termsOf(fill))) throw rows.fault(row, "id", "an id that no other fill has");
      leftOut.repeats += 1;
      continue;
    }
    if (twin) {
      const copy = (copies.get(twin.id) ?? 1) + 1;
      copies.set(twin.id, copy);
      fill.id = `${twin.id}-${copy}`;
    }
    fill.orderId ||= fill.id;
    checkFillCount(byId.set(fill.id, fill).size, fileName);
  }
  // Without a side, only a negative quantity shows that the sign is the side.
  if (layout.columns.side === undefined && !sold && byId.size > 0) throw askForColumns(layout.header, ["side"], fileName);
  return byId;
}

/** Reads any table of fills, by its headers or by `options.columns`. A sheet that repeats another adds nothing. */
export function readFillTables(tables: readonly FileTable[], fileName: string, options: ReadOptions): History {
  const leftOut: RowsLeftOut = { repeats: 0, skipped: {} };
  const layouts = findLayouts(tables, fileName, options.columns);
  const [byId = new Map<string, HistoryFill>(), ...others] = layouts.map((layout) =>
    readSheet(layout, fileName, options, leftOut),
  );
  for (const fill of others.flatMap((sheet) => [...sheet.values()])) {
    const twin = byId.get(fill.id);
    if (!twin) checkFillCount(byId.set(fill.id, fill).size, fileName);
    else if (String(termsOf(twin)) === String(termsOf(fill))) leftOut.repeats += 1;
    else throw refusal("invalid_input", `${fileName}: two sheets have the id ${quotedCell(fill.id)} for different fills.`);
  }

  const fills = sortOldestFirst([...byId.values()], "oldest first");
  const format = tables[0]?.kind ?? "csv";
  const history: History = { format, venue: "imported", currency: fills[0]?.currency ?? "USD", fills, ...leftOut };
  if (fills.some(({ fee }) => fee.startsWith("-")) && fills.every(({ fee }) => fee === "0" || fee.startsWith("-"))) {
    for (const fill of fills) fill.fee = text(dec(fill.fee).neg());
    history.gaps = ["Every fee in the file is negative, so they are read as costs, not as rebates."];
  }
  return history;
}
