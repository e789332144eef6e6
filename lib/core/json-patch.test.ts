import fc from "fast-check";
import { expect, test } from "vitest";
import { applyPatch, patchBetween } from "./json-patch";

// Few keys, so that two documents overlap.
const { document } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 1, "", false),
    fc.array(tie("value"), { maxLength: 2 }),
    tie("document"),
  ),
  document: fc.dictionary(fc.constantFrom("a", "b", "BRK.B", "BTC/USD", ""), tie("value"), { noNullPrototype: true }),
}));

test("a stored patch turns one document into the other, and leaves the first as it was", () => {
  fc.assert(
    fc.property(document, document, (before, after) => {
      const original = structuredClone(before);
      const stored = JSON.parse(JSON.stringify(patchBetween(before, after)));
      expect(applyPatch(before, stored)).toEqual(after);
      expect(before).toEqual(original);
      expect(patchBetween(before, original)).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a patch names only what changed, and tells null from removed", () => {
  expect(patchBetween({ quotes: { A: 1, B: 2, C: 3 } }, { quotes: { A: 1, B: null } })).toEqual([
    [["quotes", "C"]],
    [["quotes", "B"], null],
  ]);
});
