import { type Decimal, dec, ZERO } from "@/lib/core/decimal";
import type { History } from "@/lib/core/history/history";
import { type FileRow, type FileTable, faultAt, firstRows, quotedCell, type ReadOptions } from "@/lib/features/tables";
import { cellReader, type NamedCell, plain } from "./cell-reader";
import { type Execution, type IbkrStatement, ibkrHistory } from "./ibkr-executions";

type CellNamed = (...names: [string, ...string[]]) => NamedCell;

const HEAD_ROWS = 50;
const ROW_KINDS = /^(header|data|subtotal|total|notes?)$/;
const NOT_FILLS = /^(closedlot|lot|washsale|total|subtotal)/;

export const isIbkrActivity = (tables: readonly FileTable[]): boolean =>
  tables.some((table) =>
    firstRows(table, HEAD_ROWS).some(
      ({ cells: [section = "", kind = ""] }) =>
        /^(statement|trades|accountinformation)$/.test(plain(section)) && plain(kind) === "header",
    ),
  );

function cellsOf({ line, cells }: FileRow, headers: readonly string[]): CellNamed {
  return (...names) => {
    const name = names.find((each) => headers.includes(plain(each))) ?? names[0];
    return { line, name, text: cells[headers.indexOf(plain(name))] ?? "" };
  };
}

function executionOf(cell: CellNamed): Execution {
  return {
    cells: {
      symbol: cell("Symbol"),
      time: cell("Date/Time", "Date"),
      qty: cell("Quantity"),
      price: cell("T. Price"),
      proceeds: cell("Proceeds", "Notional Value"),
      multiplier: cell("Multiplier"),
      currency: cell("Currency"),
      fee: cell("Comm/Fee", "Commission"),
      taxes: cell("Tax"),
      feeCurrency: cell("Commission Currency"),
    },
    account: cell("Account").text,
    orderId: "",
    isSale: false,
    codes: cell("Code").text.split(/\s*;\s*/),
  };
}

/** `Trade` rows are the executions of `Order` rows. They are taken where they account for all of a symbol's purchases, or sales. */
function eachOnce(
  rows: readonly Execution[],
  orders: ReadonlySet<Execution>,
  fileName: string,
  options: ReadOptions,
): Execution[] {
  const read = cellReader(
    { numbers: rows.flatMap(({ cells }) => [cells.price, cells.fee, cells.proceeds]), times: [] },
    fileName,
    options,
  );
  const keyOf = ({ account, cells }: Execution): string =>
    JSON.stringify([account, cells.currency.text, cells.symbol.text, read.number(cells.qty).startsWith("-")]);
  const uncovered = new Map<string, Decimal>();
  for (const row of rows) {
    const qty = dec(read.number(row.cells.qty)).abs();
    uncovered.set(keyOf(row), (uncovered.get(keyOf(row)) ?? ZERO).plus(orders.has(row) ? qty : qty.neg()));
  }
  return rows.filter((row) => orders.has(row) === uncovered.get(keyOf(row))?.gt(0));
}

/** Reads an Interactive Brokers activity statement: many tables, told apart by their first two columns. */
export function readIbkrActivity(tables: readonly FileTable[], fileName: string, options: ReadOptions = {}): History {
  const statement: IbkrStatement = { format: "ibkr-activity", executions: [], actions: [], repeats: 0, skipped: {} };
  const headers = new Map<string, string[]>();
  const orders = new Set<Execution>();
  const skip = (kind: string): void => {
    statement.skipped[kind] = (statement.skipped[kind] ?? 0) + 1;
  };

  const addTrade = (row: FileRow, header: readonly string[] | undefined): void => {
    if (!header) throw faultAt(fileName, row.line, "a row of Trades comes before its header.");
    const cell = cellsOf(row, header);
    const level = plain(cell("DataDiscriminator").text);
    if (NOT_FILLS.test(level)) skip("ClosedLot");
    else if (/^forex$/i.test(cell("Asset Category").text)) skip("Forex");
    else {
      const execution = executionOf(cell);
      statement.executions.push(execution);
      if (level === "order") orders.add(execution);
    }
  };

  for (const row of tables.flatMap((table) => [...table.rows])) {
    const [section = "", kind, field] = row.cells.slice(0, 3).map(plain);
    if (kind === "header") headers.set(section, row.cells.map(plain));
    if (section === "trades" && !ROW_KINDS.test(kind ?? "")) {
      throw faultAt(
        fileName,
        row.line,
        `expected Header, Data, SubTotal, Total or Notes, but found ${quotedCell(row.cells[1] ?? "")}.`,
      );
    }
    if (kind !== "data" || field?.startsWith("total")) continue;
    if (section === "trades") addTrade(row, headers.get(section));
    if (field === "basecurrency") statement.baseCurrency = /^[A-Z]{3}$/.exec(row.cells[3] ?? "")?.[0];
    if (section === "corporateactions") {
      const cell = cellsOf(row, headers.get(section) ?? []);
      statement.actions.push({ description: cell("Description").text, time: cell("Date/Time", "Report Date") });
    }
  }
  const executions = eachOnce(statement.executions, orders, fileName, options);
  return ibkrHistory({ ...statement, executions, repeats: statement.executions.length - executions.length }, fileName, options);
}
