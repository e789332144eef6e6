import { expect, test } from "vitest";
import { activitiesFile, alpacaFill } from "@/testing/support/history-files";
import { MAX_DOCUMENT_BYTES, readHistory } from "./read-history";

const A = alpacaFill("a", "15:00:00.1234");
const B = alpacaFill("b", "15:00:00.123456", { side: "sell_short", qty: 2.5, cum_qty: "99" });
const C = alpacaFill("c", "15:00:01");
const read = (content) => readHistory(Buffer.from(content), "h.json");
const ids = async (activities) => (await read(activitiesFile(activities))).fills.map(({ id }) => id);
const json = JSON.stringify;

test("books a fill's own quantity, and tells a short sale from a long one", async () => {
  const at = "2026-03-02T15:00:00.123Z";
  expect((await read(activitiesFile([B]))).fills).toEqual([
    { id: "b", orderId: "order-b", at, symbol: "ACME", side: "sell", sale: "short", qty: "2.5", price: "100", fee: "0" },
  ]);
});

test("orders fills by the microsecond, whichever way the file runs", async () => {
  expect(await ids([C, B, A])).toEqual(["a", "b", "c"]);
  expect(await ids([A, B, C])).toEqual(["a", "b", "c"]);
  expect(await ids([B, C, A])).toEqual(["a", "b", "c"]);
  expect(await ids([C, A, B])).toEqual(["a", "b", "c"]);
  expect(await ids([B, A, C])).toEqual(["a", "b", "c"]);
});

test("fills of the same instant follow the direction of the file", async () => {
  const twin = alpacaFill("twin", "15:00:00.1234");
  expect(await ids([C, twin, A])).toEqual(["a", "twin", "c"]);
  expect(await ids([A, twin, C])).toEqual(["a", "twin", "c"]);
});

test("reads a time with an offset as the same instant", async () => {
  const [fill] = (await read(activitiesFile([{ ...A, transaction_time: "2026-03-02 10:00:00.5-05:00" }]))).fills;
  expect(fill?.at).toBe("2026-03-02T15:00:00.500Z");
});

test.each([
  ["a byte order mark and CRLF", `\uFEFF${json([C, B, A], null, 2).replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\uFEFF${json([C, B, A])}`, "utf16le")],
  ["pages one after another", `${json([C, B])}\n${json([A])}\n[]`],
  ["an array of pages", json([[C, B], [A]])],
  ["JSON Lines", [C, B, A].map((activity) => json(activity)).join("\n")],
  ["a trailing comma", `${json([C, B, A]).slice(0, -1)},]`],
])("reads a file with %s like a clean one", async (_form, content) => {
  expect(await read(content)).toEqual(await read(activitiesFile([C, B, A])));
});

test("counts a fill on overlapping pages once, and passes over other activities", async () => {
  const history = await read(activitiesFile([C, B, B, { id: "d", activity_type: "DIV", net_amount: "1.02" }, A]));
  expect(history).toMatchObject({ repeats: 1, skipped: { DIV: 1 }, fills: [{ id: "a" }, { id: "b" }, { id: "c" }] });
});

test.each([
  [{ qty: "-3" }, 'h.json, line 3: qty: must be greater than 0, but found "-3".'],
  [{ price: "1,250.00" }, "line 3: price: expected a decimal number"],
  [{ side: "hold" }, "line 3: side: expected buy, sell or sell_short"],
  [{ order_id: undefined }, "line 3: order_id: is missing"],
  [{ activity_type: undefined }, "line 3: activity_type: is missing"],
  [{ transaction_time: "2026-03-02T15:00:00" }, "line 3: transaction_time: expected a time with its zone"],
  [{ transaction_time: "2026-02-30T15:00:00Z" }, "line 3: transaction_time:"],
  [{ id: "a" }, "line 3: id: line 2 has the same id for a different fill"],
  [{ order_id: "order-a", symbol: "OTHER" }, "line 3: order_id: line 2 has the same order with another symbol or side"],
])("refuses a fill with %j, naming the line and the field", async (fields, message) => {
  await expect(read(activitiesFile([A, { ...C, ...fields }]))).rejects.toThrow(message);
});

test("names the field's own line in an indented file", async () => {
  await expect(read(json([{ ...A, qty: "x" }], null, 2))).rejects.toThrow("line 9: qty:");
});

test.each([
  ["cut short", activitiesFile([A, C]).subarray(0, -20), /line 3: this is not valid JSON .* cut short/],
  ["missing a comma", `[\n${json(A)}\n${json(C)}\n]`, /line 3: this is not valid JSON \(comma expected\)/],
  ["holding something other than records", `[\n${json(A)},\nnull]`, /line 3: expected a record/],
  ["a table of something else", "id,qty\n1,2\n", /no fills/],
  ["empty", "", /no fills/],
  ["nested without end", "[".repeat(100_000), /limit of 16 levels/],
  ["too large", Buffer.alloc(MAX_DOCUMENT_BYTES + 1, "["), /larger than the limit/],
])("refuses a file that is %s", async (_fault, content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
