import fc from "fast-check";

/** The same cases at each run. `COUNTERSIGN_TEST_RUNS` asks for more. */
export const SEEDED = { seed: 9, numRuns: Number(process.env.COUNTERSIGN_TEST_RUNS ?? 150) };

const SYNTAX = [..."\"',;:|\t\r\n\0<>&*[]{}-.#\\ ", "\uFEFF", "---\n", "&#0;", "<!--"];
const VALUES = [
  "",
  "0",
  "-0",
  "-1",
  "1e999",
  "1e-999",
  "9".repeat(40),
  "NaN",
  "null",
  "[]",
  "{}",
  "__proto__",
  "constructor",
  "é",
];
const TOKEN = /[\w.+-]+/g;

type Edit = (text: string) => string;

const spot = fc.noBias(fc.nat(1_000_000));

function replaceToken(text: string, at: number, value: string): string {
  const tokens = [...text.matchAll(TOKEN)];
  const token = tokens[at % tokens.length];
  return token ? text.slice(0, token.index) + value + text.slice(token.index + token[0].length) : text;
}

const splice =
  ([at, cut, put]: [number, number, string]): Edit =>
  (text) => {
    const start = at % (text.length + 1);
    return text.slice(0, start) + put + text.slice(start + cut);
  };

const edit = fc.oneof(
  fc.tuple(spot, fc.nat(3), fc.constantFrom(...SYNTAX)).map(splice),
  fc.tuple(spot, fc.constantFrom(1, 20, Infinity), fc.constant("")).map(splice),
  {
    weight: 3,
    arbitrary: fc.tuple(spot, fc.constantFrom(...VALUES)).map(
      ([at, value]): Edit =>
        (text) =>
          replaceToken(text, at, value),
    ),
  },
);

/** A good file with a few things wrong, which gets much further into a parser than random bytes do. */
export const damagedText = (good: string): fc.Arbitrary<string> =>
  fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => edits.reduce((text, apply) => apply(text), good));

export const damagedBytes = (good: Uint8Array): fc.Arbitrary<Buffer> =>
  fc.array(fc.tuple(spot, fc.nat(255)), { minLength: 1, maxLength: 4 }).map((changes) => {
    const bytes = Buffer.from(good);
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    return bytes;
  });
