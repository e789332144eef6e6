import { expect, test } from "vitest";
import { readTables } from "@/lib/features/tables/read-tables";
import { roundTripsOf } from "../trades/round-trips";
import { readIbkrActivity } from "./ibkr-activity";
import { readIbkrFlex } from "./ibkr-flex";

const ZONE = { timezone: "America/New_York" };
const HEADER =
  "Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,Comm/Fee,Code";
const row = (level, day, rest, what = "Stocks,USD,ACME") => `Trades,Data,${level},${what},"2026-03-0${day}, 10:00:00",${rest}`;
const BUY = row("Order", 2, '"1,000",10.5,-10500,-1,O');
const activity = (...rows) =>
  readIbkrActivity(
    readTables(Buffer.from(["\uFEFFStatement,Header,Field Name,Field Value", HEADER, ...rows].join("\n")), "s.csv"),
    "s.csv",
    ZONE,
  );

const trade = (fields = {}) => {
  const all = {
    currency: "USD",
    symbol: "ACME",
    dateTime: "20260302;100000",
    quantity: "1000",
    tradePrice: "10.5",
    ibCommission: "-1",
    ...fields,
  };
  return `<Trade ${Object.entries(all)
    .map(([name, value]) => `${name}="${value}"`)
    .join(" ")} />`;
};
const statement = (...elements) => `<FlexQueryResponse>\n${elements.join("\n")}\n</FlexQueryResponse>`;
const flex = (...elements) => readIbkrFlex(statement(...elements), "s.xml", ZONE);

test("counts each execution once, and no lot, total or conversion", () => {
  const history = activity(
    BUY,
    row("Order", 3, '"-1,000",11,11000,-2,C'),
    row("Trade", 3, "-500,11,5500,-1,C;P"),
    row("Trade", 3, "-500,11,5500,-1,C;P"),
    row("ClosedLot", 2, '"1,000",10.5,,,ST'),
    "Trades,SubTotal,,Stocks,USD,ACME,,0,,500,-3,",
    row("Order", 3, "100,1.1,-110,-2,", "Forex,USD,EUR.USD"),
  );
  expect(history.fills.map(({ qty }) => qty)).toEqual(["1000", "500", "500"]);
  expect(history.fills[0]?.at).toBe("2026-03-02T15:00:00.000Z");
  expect(roundTripsOf(history)).toEqual(expect.objectContaining({ net: { USD: "497" }, open: {} }));
});

test("finds multipliers in the proceeds under each header, and keeps currencies apart", () => {
  const option = "Equity and Index Options,USD,ACME 20MAR26 10 C";
  const history = activity(
    row("Order", 2, "-3,0.333333333,100,-1,O", option),
    row("Order", 3, "3,0,0,0,C;Ep", option),
    HEADER.replace("Proceeds", "C. Price,Notional Value"),
    row("Order", 2, "1,100,0,-2500,-2,O", "Futures,EUR,FUTH6"),
    row("Order", 3, "-1,102,0,2550,-2,C", "Futures,EUR,FUTH6"),
  );
  const { USD, EUR } = roundTripsOf(history).net;
  expect(Number(USD)).toBeCloseTo(99);
  expect(EUR).toBe("46");
});

test("follows a split, and leaves out the close of a position older than the statement", () => {
  const history = activity(
    BUY,
    row("Order", 4, "-2000,6,12000,-1,C"),
    row("Order", 4, "-5,6,30,-1,C", "Stocks,USD,OLD"),
    "Corporate Actions,Header,Asset Category,Currency,Date/Time,Description,Quantity",
    'Corporate Actions,Data,Stocks,USD,"2026-03-03, 20:25:00","ACME(US0000000001) Split 2 for 1 (ACME, ACME INC, US0000000001)",1000',
    "Corporate Actions,Data,Total,,,,",
  );
  expect(roundTripsOf(history)).toEqual(
    expect.objectContaining({ net: { USD: "1498" }, open: {}, gaps: [expect.stringContaining("OLD")] }),
  );
});

test.each([
  {},
  { dateTime: "20260302100000" },
  { dateTime: "2026-03-02, 10:00:00" },
  { dateTime: "", tradeDate: "20260302", tradeTime: "100000" },
])("a Flex trade with %j is the activity statement's fill", (fields) => {
  expect(flex(trade(fields)).fills).toEqual(activity(BUY).fills);
});

test("an expiry is one fill, in either segment of the account", () => {
  const option = { symbol: "ACME  260320C00010000", multiplier: "100" };
  const history = flex(
    trade({ ...option, accountId: "U1", quantity: "2", tradePrice: "1.5" }),
    trade({
      ...option,
      accountId: "U1F",
      quantity: "-2",
      tradePrice: "0",
      ibCommission: "0",
      dateTime: "20260320",
      transactionType: "BookTrade",
    }),
    '<OptionEAE symbol="ACME  260320C00010000" quantity="-2" />',
  );
  expect(roundTripsOf(history)).toEqual(expect.objectContaining({ net: { USD: "-301" }, open: {} }));
});

test("identical trades are distinct unless they share an id, and a cancelled one is gone", () => {
  expect(flex(trade(), trade()).fills).toHaveLength(2);
  expect(flex(trade({ tradeID: "5" }), trade({ tradeID: "5" })).fills).toHaveLength(1);
  expect(flex(trade(), trade(), trade({ quantity: "-1000", buySell: "BUY (Ca.)" })).fills).toEqual(flex(trade()).fills);
});

test("refuses a bad line, a missing zone and a statement that is cut short", () => {
  expect(() => flex(trade(), trade({ tradePrice: "" }))).toThrow(
    "s.xml, line 3: tradePrice: expected a number, but found nothing.",
  );
  expect(() => activity(BUY, row("Order", 3, "x,1,1,0,"))).toThrow("s.csv, line 4: Quantity:");
  expect(() => activity(BUY.replace("Data", "Dta"))).toThrow("line 3: expected Header, Data");
  expect(() => readIbkrFlex(statement(trade()), "s.xml")).toThrow("--timezone");
  expect(() => readIbkrFlex(statement(trade()).slice(0, -30), "s.xml", ZONE)).toThrow("cut short");
});
