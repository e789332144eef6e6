// @module-tag slow
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJsonBody } from "./request";

const parse = (body) => parseJsonBody(Buffer.from(body));

test("a byte order mark and Windows line ends change nothing", () => {
  expect(parse('\ufeff{\r\n\t"a": "é"\r\n}\r\n')).toEqual({ a: "é" });
});

test("a key may repeat in different objects, and nesting at the limit passes", () => {
  expect(parse('{"a":{"a":1,"b":1},"b":[{"a":2},{"a":3}]}')).toEqual({ a: { a: 1, b: 1 }, b: [{ a: 2 }, { a: 3 }] });
  expect(parse(`${"[".repeat(32)}1${"]".repeat(32)}`).flat(32)).toEqual([1]);
});

test.for([
  ["nothing", " ", "it is empty"],
  ["a trailing comma", '{\n"a": 1,\n}', "line 3, column 1: this is not valid JSON"],
  ["a comment", '{"a": 1} // b', "line 1, column 10: this is not valid JSON"],
  ["a body cut short", '{"a": "b', "unexpected end of string"],
  ["a repeated key, however spelled", '{"qty": 1, "q\\u0074y": 900}', 'line 1, column 12: the key "qty" appears twice'],
  ["a key that objects inherit by", '{"__proto__": {}}', '"__proto__" is not allowed'],
  ["a number past any float", "[1e999]", "column 2: the number is too large"],
  ["deep nesting", "[".repeat(1_000_000), "column 33: nested deeper than the limit of 32 levels"],
  ["too many values", `[${"0,".repeat(50_000)}0]`, "limit of 50000 JSON values"],
  ["Latin-1", Buffer.from('{"a":"é"}', "latin1"), "byte 7: this is not UTF-8"],
  ["UTF-16", Buffer.from("\ufeff{}", "utf16le"), "byte 1: this is not UTF-8"],
])("%s is refused with its place or limit", ([, body, message]) => {
  expect(() => parse(body)).toThrow(message);
});

test("escapes far into a long string are read, and a fault among or after them keeps its place", () => {
  const long = '\\n\\"\\\\\\u00e9é'.repeat(1000);
  expect(parse(`["${long}"]`)).toEqual(['\n"\\éé'.repeat(1000)]);
  expect(() => parse(`["${long}\\x"]`)).toThrow("column 2: this is not valid JSON (invalid escape character)");
  expect(() => parse(`["${long}\\u12"]`)).toThrow("column 2: this is not valid JSON (invalid unicode)");
  expect(() => parse(`{"a":"${long}","a":1}`)).toThrow(`column ${long.length + 9}: the key "a" appears twice`);
});

test("damaged JSON is read as JSON.parse reads it, or refused as bad input", () => {
  const damage = fc.constantFrom(...'{}[]",:\\/-+.0eu \n\t\v\u00a0\u2028\0', "");
  const property = fc.property(fc.json({ maxDepth: 3 }), fc.nat(), damage, (json, position, character) => {
    const at = position % json.length;
    const bytes = Buffer.from(json.slice(0, at) + character + json.slice(at + 1));
    let value: unknown;
    try {
      value = parseJsonBody(bytes);
    } catch (error) {
      expect(error).toMatchObject({ code: "invalid_input" });
      return;
    }
    expect(value).toEqual(JSON.parse(bytes.toString()));
  });
  fc.assert(property, { seed: 2, numRuns: 3000 });
});
