import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "./hash";

test("any JSON value is spelled as the RFC 8785 library spells it", () => {
  const values = fc.oneof(fc.jsonValue(), fc.jsonValue({ stringUnit: "binary" }), fc.jsonValue({ stringUnit: "binary-ascii" }));
  fc.assert(
    fc.property(values, (value) => canonicalJson(value) === canonicalize(value)),
    { seed: 1, numRuns: 1000 },
  );
});

test("keys sort as text, and what JSON has no word for is left out or null", () => {
  const value = { 9: -0, 10: 1e21, a: undefined, b: [undefined, '"\\\n'], c: new Date(0) };
  expect(canonicalJson(value)).toBe('{"10":1e+21,"9":0,"b":[null,"\\"\\\\\\n"],"c":"1970-01-01T00:00:00.000Z"}');
});

test("a value with no canonical form is refused", () => {
  const circular: unknown[] = [];
  circular.push(circular);
  expect(() => canonicalJson(circular)).toThrow("Circular");
  expect(() => canonicalJson({ a: Number.NaN })).toThrow("NaN");
  expect(() => canonicalJson({ "\uD800": 1 })).toThrow("surrogate");
  expect(() => canonicalJson(undefined)).toThrow("no JSON form");
});
