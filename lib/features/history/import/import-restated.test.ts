import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { openTestDesk } from "@/testing/support/desk";
import { importHistory } from "./import-history";
import { readHistory } from "./read-history";

const HEADER = "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Comm/Fee";
const row = (level, time, rest) => `Trades,Data,${level},Stocks,USD,ACME,"2025-03-03, ${time}",${rest}`;
const ORDERS = [row("Order", "10:00:00", "100,10.6,-2"), row("Order", "11:00:00", "-100,12,-1")];
const EXECUTIONS = [
  row("Trade", "10:00:00", "40,10,-1"),
  row("Trade", "10:00:02", "60,11,-1"),
  row("Trade", "11:00:00", "-100,12,-1"),
];

async function importer() {
  const { gate } = await openTestDesk();
  return async (rows) => {
    const history = await readHistory(Buffer.from([HEADER, ...rows].join("\n")), "s.csv", { timezone: "UTC" });
    return importHistory(gate, COMMAND_LINE, { history });
  };
}

test.each([
  ["orders, then executions", ORDERS, EXECUTIONS],
  ["executions, then orders", EXECUTIONS, ORDERS],
])("an IBKR period counts once: %s", async (_, first, second) => {
  const run = await importer();
  await run(first);
  expect(await run(second)).toMatchObject({ newFills: 0, trades: 1, net: { USD: "137" } });
});

test("the same quantity bought later that day is new", async () => {
  const run = await importer();
  await run(ORDERS);
  const later = [row("Trade", "14:00:00", "40,10,-1"), row("Trade", "14:00:02", "60,11,-1")];
  expect(await run(later)).toMatchObject({ newFills: 2, open: { ACME: "100" } });
});
