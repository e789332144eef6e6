import type { BarRange } from "../bars/bar";
import { type Features, LABEL_FIELDS, LABELS, NUMBER_FIELDS } from "../bars/features";
import type { FieldSummary } from "./types";

const QUANTILES = 19;
const MAX_SAMPLED = 5_003;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Leaves out a field that does not vary, such as the hour of daily bars. */
export function summariseFields(features: Features, range: BarRange): FieldSummary[] {
  const numbers = NUMBER_FIELDS.map((field) => {
    const sorted = sampleOf(features[field], range).sort();
    const at = (step: number): number => sorted[Math.floor((sorted.length * (step + 1)) / (QUANTILES + 1))] ?? 0;
    return { field, quantiles: Array.from({ length: QUANTILES }, (_, step) => Number(at(step).toPrecision(3))) };
  });
  const labels = LABEL_FIELDS.map((field) => {
    const column = features[field].subarray(range.from, range.to);
    return { field, labels: LABELS[field].filter((_, index) => column.includes(index)) };
  });
  return [
    ...numbers.filter(({ quantiles }) => quantiles[0] !== quantiles.at(-1)),
    ...labels.filter((each) => each.labels.length > 1),
  ];
}

function sampleOf(column: Float64Array, { from, to }: BarRange): Float64Array {
  const count = to - from;
  // Every nth bar could be the same hour of each day. These steps do not line up with any cycle.
  const spread = (_: unknown, step: number): number => column[from + Math.floor(((step * GOLDEN_RATIO) % 1) * count)] as number;
  const sample = count <= MAX_SAMPLED ? column.subarray(from, to) : Float64Array.from({ length: MAX_SAMPLED }, spread);
  return sample.filter((value) => !Number.isNaN(value));
}
