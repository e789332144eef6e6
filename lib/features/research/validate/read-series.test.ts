import { expect, test } from "vitest";
import { readSeriesFile } from "./read-series";
import type { FileOptions } from "./request";

const read = (text: string, options?: FileOptions) => readSeriesFile(Buffer.from(text), "f", options);
const close = (values: number[]) => values.map((value) => expect.closeTo(value, 10));

test.each([
  ["dates and returns", "date,return\n2026-01-05,0.01\n2026-01-06,-0.02\n"],
  ["no header", "2026-01-05,0.01\n2026-01-06,-0.02\n"],
  ["semicolons and no header", "2026-01-05;0,01\n2026-01-06;-0,02\n"],
  ["a row of units", "date,return\n-,%\n2026-01-05,1\n2026-01-06,-2\n"],
  [
    "a first time with no return",
    "when,x,note\n2026-01-04T00:00:00Z,,\n2026-01-05T00:00:00Z,0.01,a\n2026-01-06T00:00:00Z,-0.02,b\n",
  ],
  ["one column", "0.01\n-0.02\n"],
  ["newest first", "date,return\n2026-01-06,-0.02\n2026-01-05,0.01\n"],
  ["a title, semicolons and percentages", "My fund\nDatum;Rendite\n15.01.2026;1,0 %\n16.01.2026;-2,0 %\n"],
  ["a percent header", "Month,Return (%)\n2026-01,1\n2026-02,-2\n"],
  ["equity", "date,equity\n2026-01-04,100\n2026-01-05,101\n2026-01-06,98.98\n"],
  ["pandas' index, first gap and digits", ",date,x\n0,2026-01-04,\n1,2026-01-05,0.0100000000000000002082\n2,2026-01-06,-2e-2\n"],
])("reads %s", (_, text) => {
  expect(read(text).returns).toEqual(close([0.01, -0.02]));
});

test.each([
  ["date,return\n2026-01-05,0.01\n2026-01-06,oops\n", 'line 3: expected a number in column "return", but found "oops"'],
  ["date,return\n2026-01-05,oops\n2026-01-06,0.01\n", "line 2: expected a number"],
  ["date,return\n2026-01-05,0.01\n2026-01-05,-0.02\n", "line 3: it has the same time as line 2"],
  ["return\n0.5\n-2.5\n", 'line 3: "-2.5" is a loss of more than everything'],
  ["a,b\n0.01,0.02\n-0.01,0.03\n", "several columns hold numbers"],
  ["date,return\n01/02/2026,0.01\n01/03/2026,-0.01\n", "--date-order"],
  ['{"statistics": {}}', 'the chart "Strategy Equity"'],
  ["", "f:"],
])("refuses %j", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test("monthly dates give twelve periods a year", () => {
  expect(read("month,return\n2025-01,0.01\n2025-02,-0.01\n2025-03,0.01\n2025-04,0.02\n").periodsPerYear).toBeCloseTo(12, 0);
});

test("of several variants the best is judged, and the rest are its rivals", () => {
  expect(read("a,b\n0.01,0.02\n-0.01,-0.01\n", { variants: true })).toMatchObject({
    returns: [0.02, -0.01],
    rivals: [[0.01, -0.01]],
  });
});

test("QuantConnect's trades are net of fees, and idle days count", () => {
  const series = read(
    "Entry Time,Exit Time,Direction,P&L,Fees\n2026-01-05T15:00:00Z,2026-01-05T16:00:00Z,Buy,100,1\n2026-01-06T15:00:00Z,2026-01-08T16:00:00Z,Sell,-40,2\n",
  );
  expect(series).toMatchObject({ format: "quantconnect", unit: "money", returns: [99, 0, 0, -42], holdPeriods: 2 });
});

test("both generations of LEAN's result give each day's last equity", () => {
  const points = [
    [0, 100],
    [86_400, 500],
    [90_000, 110],
    [172_800, 99],
  ].map(([x = 0, y]) => ({ x: x + 1_704_153_600, y }));
  const older = { Charts: { "Strategy Equity": { Series: { Equity: { Values: points } } } } };
  const newer = { charts: { "Strategy Equity": { series: { Equity: { values: points.map(({ x, y }) => [x, 1, 2, 1, y]) } } } } };
  for (const result of [older, newer, { backtest: newer }])
    expect(read(JSON.stringify(result)).returns).toEqual(close([0.1, -0.1]));
});
