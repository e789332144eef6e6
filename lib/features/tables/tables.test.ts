import { expect, test } from "vitest";
import { workbook } from "@/testing/support/tables";
import { MAX_ROW_CHARACTERS } from "./csv";
import { numberReader } from "./numbers";
import { readTables } from "./read-tables";
import { timeReader } from "./times";

const rowsOf = (content) => readTables(Buffer.from(content), "f").flatMap(({ rows }) => [...rows]);

test("a CSV's rows keep their lines past blank rows, quoted line breaks and many windows", () => {
  const rows = rowsOf(`a;b;c\r\n\r\n${'1,5;"x\r\ny";z\r\n'.repeat(50_000)}`);
  expect(rows).toHaveLength(50_001);
  expect(rows.slice(1).every(({ line, cells }, index) => line === 3 + 2 * index && cells.join("|") === "1,5|x\ny|z")).toBe(true);
});

test.each(["utf8", "utf16le"] as const)("a workbook in %s gives text, dates and numbers as they are shown", (encoding) => {
  const cells = '<c r="A7" t="s"><v>0</v></c><c r="C7" s="1"><v>46083.625</v></c><c><f>A1</f><v>0.30000000000000004</v></c>';
  expect(rowsOf(workbook(`<row r="7">${cells}</row>`, ["P&amp;L"], encoding))).toEqual([
    { line: 7, cells: ["P&L", "", "2026-03-02 15:00:00", "0.3"] },
  ]);
});

test("HTML rows need no closing tags", () => {
  expect(rowsOf("<table>\n<tr><td><b>1&nbsp;000</b><td>b\n<tr><td>c</table>")).toEqual([
    { line: 2, cells: ["1 000", "b"] },
    { line: 3, cells: ["c"] },
  ]);
});

test.each([
  ["an open quote", 'a,b,c\n1,"2,3\n4,5,6\n', /line 2: a quote is never closed/],
  ["an endless row", `a,b,c\n${"x".repeat(MAX_ROW_CHARACTERS + 1)}`, /line 2: .* over the limit/],
  ["endless nesting", "<div>".repeat(100_000), /limit of 200 levels/],
  ["a cut workbook", workbook("").subarray(0, 200), /damaged or cut short/],
  ["a far column", workbook('<row><c r="ZZZZZZ1"><v>1</v></c></row>'), /limit of 1000 columns/],
  ["a PDF", "%PDF-1.7", /it is a PDF/],
])("refuses %s", (_fault, content, message) => {
  expect(() => rowsOf(content)).toThrow(message);
});

test.each([
  [["1,234", "2.5"], "1234"],
  [["1,234", "2,5"], "1.234"],
  [["1.234,50"], "1234.5"],
  [["1\u00a0234,50"], "1234.5"],
  [["($1,200.00)"], "-1200"],
  [["1.5E-6"], "0.0000015"],
  [["2,5", "1.5", "1.25"], null],
  [["12abc"], null],
])("the first of %j is %s", (cells, value) => {
  expect(numberReader(cells, "f", {})(cells[0] ?? "")).toBe(value);
});

test.each([
  ["2026.03.02 15:04", "2026-03-02T20:04:00.000Z"],
  ["3/13/26 12:04:05 AM", "2026-03-13T04:04:05.000Z"],
  ["13.03.2026 15:04:05,25", "2026-03-13T19:04:05.250Z"],
  ["Mon, March 2nd, 2026 3:04 pm", "2026-03-02T20:04:00.000Z"],
  ["20260302;150405", "2026-03-02T20:04:05.000Z"],
  ["2026-03-02T15:04:05+05:30", "2026-03-02T09:34:05.000Z"],
  ["46083,625", "2026-03-02T20:00:00.000Z"],
  ["1772463845123", "2026-03-02T15:04:05.123Z"],
  ["2026-11-01 01:30", "2026-11-01T05:30:00.000Z"],
  ["2026-11-01 02:30", "2026-11-01T07:30:00.000Z"],
  ["2026-02-30 10:00", null],
  ["2026-03-02 25:00", null],
])("in New York, %s is %s", (cell, at) => {
  expect(timeReader([cell], "f", { timezone: "America/New_York" })(cell)).toBe(at);
});
