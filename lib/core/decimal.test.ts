import fc from "fast-check";
import { expect, test } from "vitest";
import { decimalSchema, positiveDecimal } from "./decimal";

const plain = fc.stringMatching(/^[1-9]\d{0,17}\.\d{0,17}[1-9]$/);

test("every spelling of a value reads as the same digits, with none lost", () => {
  fc.assert(
    fc.property(plain, (value) => {
      const [whole, fraction] = value.split(".");
      for (const spelling of [value, `+${value}`, ` 00${value}00 `, `${whole}${fraction}e-${fraction.length}`]) {
        expect(decimalSchema.parse(spelling)).toBe(value);
      }
      expect(decimalSchema.parse(`-${value}`)).toBe(`-${value}`);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("text that looks like a number is read or refused, and never crashes the parser", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[-+.eE\d ]{0,8}$/), (spelling) => {
      const { success, data } = positiveDecimal.safeParse(spelling);
      if (success) expect(Number(data)).toBe(Number(spelling));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  [0.1, "0.1"],
  [1e-7, "0.0000001"],
  ["-0.0", "0"],
  [".5", "0.5"],
  ["5.", "5"],
])("%j reads as %s", (input, value) => {
  expect(decimalSchema.parse(input)).toBe(value);
});

test.each(["", "1,000", "0x10", "NaN", Number.POSITIVE_INFINITY, "1e18", "1e-19", "1e999999", null, true])(
  "%s is refused",
  (input) => {
    expect(decimalSchema.safeParse(input).error?.issues[0].message).toContain("expected a decimal number");
  },
);
