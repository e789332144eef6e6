import { dec, text } from "@/lib/core/decimal";
import { digestOf, numberedIds } from "../formats/fill-ids";
import type { History, HistoryFill, ReadOptions } from "../history";
import type { Table } from "../tables/table";
import { askForColumns, findLayouts } from "./columns";
import { FillRows } from "./fill-rows";
import { checkFillCount, sortOldestFirst } from "./order-fills";
import { fillReader } from "./row-to-fill";

const termsOf = ({ at, symbol, side, qty, price }: HistoryFill): string[] => [at, symbol, side, qty, price];

/** Reads any table of fills, by its headers or by `options.columns`. */
export function readFillTables(tables: readonly Table[], fileName: string, options: ReadOptions): History {
  const layouts = findLayouts(tables, fileName, options.columns);
  const skipped: History["skipped"] = {};
  const byId = new Map<string, HistoryFill>();
  let repeats = 0;

  for (const layout of layouts) {
    const rows = new FillRows(layout, fileName, options);
    const read = fillReader(rows, fileName, options);
    // Counted afresh for each sheet, so that a sheet that repeats another adds nothing.
    const idOf = numberedIds();
    let sold = false;
    for (const row of rows.fills(skipped)) {
      const fill = read(row);
      sold ||= fill.side === "sell";
      // A "Trade ID" may be unique only within a symbol, or be shared by a trade's entry and exit.
      const reference = rows.cell(row, "reference");
      fill.id ||= reference ? digestOf([...termsOf(fill), reference]) : idOf(termsOf(fill));
      fill.orderId ||= fill.id;
      const twin = byId.get(fill.id);
      if (twin && String(termsOf(twin)) !== String(termsOf(fill))) throw rows.fault(row, "id", "an id that no other fill has");
      if (twin) repeats += 1;
      else checkFillCount(byId.set(fill.id, fill).size, fileName);
    }
    // Without a side, only a negative quantity shows that the sign is the side.
    if (layout.columns.side === undefined && !sold && byId.size > 0) throw askForColumns(layout.header, ["side"], fileName);
  }

  const fills = sortOldestFirst([...byId.values()], "oldest first");
  const format = tables[0]?.kind ?? "csv";
  const history: History = { format, venue: "imported", currency: fills[0]?.currency ?? "USD", fills, repeats, skipped };
  if (fills.some(({ fee }) => fee.startsWith("-")) && fills.every(({ fee }) => fee === "0" || fee.startsWith("-"))) {
    for (const fill of fills) fill.fee = text(dec(fill.fee).neg());
    history.gaps = ["Every fee in the file is negative, so they are read as costs, not as rebates."];
  }
  return history;
}
