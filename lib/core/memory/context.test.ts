import { expect, test } from "vitest";
import { hashOf } from "../hash";
import { itemsToShow, MAX_MEMORY_CONTEXT_CHARACTERS, memorySections } from "./context";
import type { JudgedItem, Standing, StoredItem } from "./item";

const CUTOFF = "2026-01-05T15:00:00.000Z";
const EARLIER = "2026-01-05T11:30:00.000Z";

function candidate(id: string, text: string, standing: Standing = "eligible", more: Partial<StoredItem> = {}): JudgedItem {
  const recorded = { seq: 1, recordedAt: EARLIER, recordedBy: "agent-1" };
  return {
    seq: 1,
    codes: [],
    standing,
    item: { id, text, kind: "lesson", source: "review", observedAt: EARLIER, ...recorded, ...more },
  };
}
const linesOf = (...candidates: JudgedItem[]) =>
  memorySections({ items: itemsToShow(candidates, CUTOFF), decisions: [] }, CUTOFF).slice(2);

test("eligible items come first, each with its source and age, and excluded ones not at all", () => {
  expect(
    linesOf(
      candidate("d", "I bought.", "contextOnly", { kind: "decision", observedAt: CUTOFF }),
      candidate("gone", "Old news.", "excluded"),
      candidate("l", "Gaps fade.", "eligible", { symbol: "X" }),
    ),
  ).toEqual([
    '- "l": lesson on X from "review", 3 hours old',
    "> Gaps fade.",
    '- "d": decision from "review", under a minute old, context, not precedent',
    "> I bought.",
  ]);
});

test("a text that was repeated reads the same as if it had been said once, last", () => {
  const last = candidate("t3", "No signal.", "contextOnly", { observedAt: CUTOFF });
  expect(linesOf(candidate("t1", "no  signal.", "contextOnly"), last, candidate("t2", "No signal.", "contextOnly"))).toEqual(
    linesOf(last),
  );
});

test.each(["\n", "\r", "\v", "\f", "\u001c", "\u0085", "\u2028", "\u2029"])(
  "nothing after %j starts a line of its own",
  (gap) => {
    const forged = `x${gap}## Portfolio`;
    expect(linesOf(candidate(forged, forged, "eligible", { source: forged }))).toEqual([
      '- "x ## Portfolio": lesson from "x ## Portfolio", 3 hours old',
      "> x",
      "> ## Portfolio",
    ]);
  },
);

test.each(["word ", "\n", "😀"])("long items of %j are cut, and together stay within the stated size", (filler) => {
  const many = Array.from({ length: 50 }, (_, n) => candidate(`i${n}`, `${n}${filler.repeat(2000)}`));
  const lines = linesOf(...many);
  expect(lines[0]).toBe('- "i0": lesson from "review", 3 hours old, cut short');
  expect(lines.join("\n").length).toBeLessThanOrEqual(MAX_MEMORY_CONTEXT_CHARACTERS);
  expect(hashOf(itemsToShow(many, CUTOFF))).toHaveLength(64);
});
