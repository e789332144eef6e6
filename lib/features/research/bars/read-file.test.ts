import { expect, test } from "vitest";
import { readBarsFile } from "./read-file";
import { summariseBars } from "./summary";

const read = (lines, options = { timezone: "UTC" }, name = "XAUUSD_H1.csv") =>
  readBarsFile(Buffer.from(lines.join("\n")), name, options);
const HEADER = "time,open,high,low,close";
const at = (...times) => [HEADER, ...times.map((time) => `${time},2,3,1,2`)];
const MT5 = [
  "<DATE>\t<TIME>\t<OPEN>\t<HIGH>\t<LOW>\t<CLOSE>\t<TICKVOL>\t<VOL>\t<SPREAD>",
  "2026.03.02\t10:00:00\t10.5\t12\t10\t11\t7\t0\t2",
  "2026.03.02\t11:00:00\t11\t13\t9.5\t12.5\t8\t0\t2",
];

test.each([
  ["MetaTrader 5", MT5],
  ["MetaTrader 4", ["2026.03.02,10:00,10.5,12,10,11,7", "2026.03.02,11:00,11,13,9.5,12.5,8"]],
  [
    "Binance's archive",
    ["1772445600000000,10.5,12,10,11,7,1772449199999999", "1772449200000000,11,13,9.5,12.5,8,1772452799999999"],
  ],
  [
    "a spreadsheet, newest first",
    ["Gold", "Date;Close;Open;High;Low;Volume", "2026-03-02 11:00;12,5;11;13;9,5;8", "2026-03-02 10:00;11;10,5;12;10;7"],
  ],
  [
    "a date beside a whole time",
    ["date,time,open,high,low,close,volume", "2026-03-02,1772445600,10.5,12,10,11,7", "2026-03-02,1772449200,11,13,9.5,12.5,8"],
  ],
  ["two exports that overlap", [...MT5.slice(0, 2), ...MT5]],
])("the bars of %s are read", (_, lines) => {
  const bars = read(lines);
  expect(bars).toMatchObject({ symbol: "XAUUSD", timeframe: "1h" });
  expect([bars.openTimeMs, bars.open, bars.high, bars.low, bars.close, bars.volume].map((column) => [...column])).toEqual([
    [Date.UTC(2026, 2, 2, 10), Date.UTC(2026, 2, 2, 11)],
    [10.5, 11],
    [12, 13],
    [10, 9.5],
    [11, 12.5],
    [7, 8],
  ]);
});

test("a broker's clock is asked for and applied, also in UTF-16", () => {
  expect(() => read(MT5, {})).toThrow("Give --timezone");
  const bars = readBarsFile(Buffer.from(`\ufeff${MT5.join("\r\n")}`, "utf16le"), "gold.csv", { timezone: "Europe/Athens" });
  expect(bars.openTimeMs[0]).toBe(Date.UTC(2026, 2, 2, 8));
});

test("gaps are counted, with weekends apart, and a row without prices is one", () => {
  const lines = [...at("2026-03-05", "2026-03-06", "2026-03-09", "2026-03-10", "2026-03-13"), "2026-03-11,null,null,null,null"];
  expect(summariseBars(read(lines, {}))).toMatchObject({
    timeframe: "1d",
    gaps: {
      count: 1,
      missingBars: 2,
      weekends: 1,
      longest: [{ from: "2026-03-11T00:00:00.000Z", to: "2026-03-13T00:00:00.000Z" }],
    },
  });
});

test("daily bars across a change of clocks have no gap", () => {
  const bars = read(at("2026-03-28", "2026-03-29", "2026-03-30", "2026-03-31"), { timezone: "Europe/Athens" });
  expect(summariseBars(bars)).toMatchObject({ timeframe: "1d", gaps: { count: 0, weekends: 0 } });
});

test("a stated timeframe cannot make a bar close before it did", () => {
  const lines = at("2026-03-02 10:00", "2026-03-02 12:00", "2026-03-02 14:00");
  expect(() => read(lines, { timezone: "UTC", timeframe: "1h" })).toThrow("120 minutes apart. Expected 1h.");
});

test("one of several symbols must be chosen", () => {
  const lines = [
    `${HEADER},symbol`,
    "2026-03-02,2,3,1,2,A",
    "2026-03-03,2,3,1,2,A",
    "2026-03-02,5,6,4,5,B",
    "2026-03-03,5,6,4,6,B",
  ];
  expect(() => read(lines)).toThrow("Give one of them with --symbol");
  expect([...read(lines, { symbol: "B" }).close]).toEqual([5, 6]);
});

test.each([
  [[...at("2026-03-02"), "2026-03-03,2,1.5,1,2"], "line 3: the high, 1.5, is below"],
  [[...at("2026-03-02"), "2026-03-03,2,3,0,2"], "line 3: a price is not above zero"],
  [[...at("2026-03-02"), "2026-03-03,2,3,1,"], 'line 3: the close, "", is not a number'],
  [[...at("2026-03-02"), "2026-03-02,2,4,1,2"], "line 3: line 2 has another bar for the same time"],
  [at("2026-03-02", "soon"), 'line 3: "soon" is not a time'],
  [at("2026-03-02 10:00", "2026-03-02 10:07"), "7 minutes apart"],
  [at(..."00:00 01:00 02:00 03:00 04:00 05:00 05:30".split(" ").map((time) => `2026-03-02 ${time}`)), "line 8: it opens before"],
  [at("2026-03-02"), "fewer than two bars"],
  [["when,a,b,c,d", "2026-03-02,2,3,1,2", "2026-03-03,2,3,1,2"], "no bars were found"],
])("a bad file is refused with its cause: %#", (lines, message) => {
  expect(() => read(lines)).toThrow(message);
});
