// @module-tag slow
import { Readable } from "node:stream";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { text } from "@/lib/core/decimal";
import { decodeText } from "@/lib/core/decode-text";
import { linesOf } from "@/lib/doors/mcp/stdio/relay";
import { parseStrictJson, splitLines } from "@/lib/features/audit/verify/verify-export";
import { readCsv } from "@/lib/features/tables/csv";
import { numberReader } from "@/lib/features/tables/numbers";
import { timeReader } from "@/lib/features/tables/times";
import { SEEDED } from "./damage";

const line = fc.string({ unit: "grapheme" }).filter((each) => !/[\n\uFEFF]/.test(each));
const encodings = fc.constantFrom(
  (each) => Buffer.from(each),
  (each) => Buffer.from(`\uFEFF${each}`),
  (each) => Buffer.from(`\uFEFF${each}`, "utf16le"),
  (each) => Buffer.from(`\uFEFF${each}`, "utf16le").swap16(),
);
const inChunks = (bytes, size) =>
  Readable.from(Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) => bytes.subarray(n * size, (n + 1) * size)));
const collect = (items) => Readable.from(items).toArray();
const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), SEEDED);

test("text is read back from each encoding", () =>
  holds(line, encodings, async (each, encode) => {
    expect(decodeText(encode(each))).toBe(each);
  }));

test("an export's lines do not depend on its encoding, or on where its chunks end", () =>
  holds(fc.array(line, { minLength: 1 }), encodings, fc.integer({ min: 1, max: 9 }), async (lines, encode, size) => {
    expect(await collect(splitLines(inChunks(encode(lines.join("\n")), size)))).toEqual(lines);
  }));

test("an MCP line over the limit is dropped, and its neighbours are not", () =>
  holds(fc.array(line), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
    const read = [];
    const input = inChunks(Buffer.from(lines.map((each) => `${each}\n`).join("")), size);
    for await (const each of linesOf(input, 16)) read.push(each?.toString() ?? null);
    expect(read).toEqual(lines.map((each) => (Buffer.byteLength(each) > 16 ? null : each)));
  }));

test("strict JSON reads what JSON does, unless a key repeats", () =>
  holds(fc.jsonValue(), fc.string(), fc.nat(2), async (value, key, indent) => {
    const json = JSON.stringify(value, null, indent);
    expect(parseStrictJson(json)).toEqual(JSON.parse(json));
    expect(() => parseStrictJson(`{${JSON.stringify(key)}:${json},${JSON.stringify(key)}:1}`)).toThrow("repeats a key");
  }));

test("a CSV's cells are read back under each delimiter and line end", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab1,;|"\n é'), maxLength: 6 }).map((each) => `x${each}y`);
  const rows = fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 1 });
  return holds(rows, fc.constantFrom(...",;\t|"), fc.constantFrom("\n", "\r\n"), async (body, delimiter, end) => {
    const table = [["Time", "Symbol", "Side", "Note"], ...body];
    const csv = stringify(table, { delimiter, record_delimiter: end, quoted_match: /\n/ });
    expect([...readCsv(csv, "a.csv").rows].map(({ cells }) => cells)).toEqual(table);
  });
});

test("a number is read back exactly as each country writes it, or asked about", () => {
  const cents = fc.bigInt({ min: -(10n ** 15n), max: 10n ** 15n });
  const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE");
  return holds(cents, fc.nat(4), locales, async (units, places, locale) => {
    const value = text(`${units}e-${places}`);
    const written = new Intl.NumberFormat(locale, { maximumFractionDigits: 4 }).format(value);
    const decimalMark = new Intl.NumberFormat(locale).format(0.5)[1];
    expect(numberReader([], "a.csv", { decimalMark })(written)).toBe(value);
    const unaided = () => numberReader([written], "a.csv", {})(written);
    if (/^\D?[1-9]\d{0,2}[.,]\d{3}$/.test(written)) expect(unaided).toThrow("a.csv");
    else expect(unaided()).toBe(value);
  });
});

test("a time is read back in each spelling and zone", () => {
  const seconds = fc.noBias(fc.integer({ min: 946_684_800, max: 2_000_000_000 }));
  const zones = fc.constantFrom("UTC", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe");
  const spellings = fc.constantFrom("yyyy-MM-dd HH:mm:ss", "yyyy.MM.dd HH:mm:ss", "dd/MM/yyyy h:mm:ss a", "yyyyMMdd;HHmmss");
  return holds(seconds, zones, spellings, async (second, timezone, spelling) => {
    const time = DateTime.fromSeconds(second, { zone: timezone, locale: "en-US" });
    const firstOfTwo = Math.min(...time.getPossibleOffsets().map((each) => each.toMillis()));
    const read = timeReader([], "a.csv", { timezone, dateOrder: "dmy" });
    expect(read(time.toFormat(spelling))).toBe(new Date(firstOfTwo).toISOString());
    expect(read(time.toISO())).toBe(time.toUTC().toISO());
  });
});
