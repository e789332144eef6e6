import { expect, test } from "vitest";
import { segmentCurves } from "./segment-curves";

const span = (from: number, to: number) => ({ from, to, fromMs: from, toMs: to });
const segments = { inSample: span(0, 2), outOfSample: span(2, 4), holdout: span(4, 6) };
const pieces = (times: number[]) =>
  segmentCurves(
    times.map((timeMs) => ({ timeMs, equity: 1 })),
    segments,
  ).map(({ name, points }) => [name, points.map(({ x }) => x)]);

test("the pieces of a curve join up", () => {
  expect(pieces([0, 1, 3, 4, 6])).toEqual([
    ["In sample", [0, 1]],
    ["Out of sample", [1, 3, 4]],
    ["Holdout", [4, 6]],
  ]);
});

test("a holdout that stayed closed has no piece", () => {
  expect(pieces([0, 2, 4])).toEqual([
    ["In sample", [0, 2]],
    ["Out of sample", [2, 4]],
  ]);
});
