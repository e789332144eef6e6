/** A figure that the gate may rightly have at any value between two. */
export interface Range {
  low: number;
  high: number;
}

/** More than the error of a float, and less than any simulated price or cost. */
const TOLERANCE = 1e-4;

export const exceeds = (value: number, limit: number): boolean => value > limit + TOLERANCE;
export const isWithin = (value: number, { low, high }: Range): boolean => !exceeds(low, value) && !exceeds(value, high);

export const exactly = (value: number): Range => ({ low: value, high: value });
export const widened = ({ low, high }: Range, by: number): Range => ({ low: low - by, high: high + by });
export const minus = (a: Range, b: Range): Range => ({ low: a.low - b.high, high: a.high - b.low });

export const sumOf = (ranges: readonly Range[]): Range =>
  ranges.reduce((sum, { low, high }) => ({ low: sum.low + low, high: sum.high + high }), exactly(0));

export const spanOf = (ranges: readonly Range[]): Range => ({
  low: Math.min(...ranges.map(({ low }) => low)),
  high: Math.max(...ranges.map(({ high }) => high)),
});

export const shown = ({ low, high }: Range): string =>
  low === high ? low.toFixed(2) : `${low.toFixed(2)} to ${high.toFixed(2)}`;
