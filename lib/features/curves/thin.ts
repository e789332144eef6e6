/** What a point is chosen by. Null is not known. */
export interface Measures {
  ms: number;
  equity: number | null;
  result: number | null;
  gross: number | null;
}

const EXTREMES = {
  lowEquity: ["equity", -1],
  highEquity: ["equity", 1],
  lowResult: ["result", -1],
  highResult: ["result", 1],
  highGross: ["gross", 1],
} as const;
type Extreme = keyof typeof EXTREMES;

/** Each keeps at most its five extremes and its last point. */
const STRETCHES = 80;
export const MAX_POINTS = STRETCHES * (Object.keys(EXTREMES).length + 1) + 1;

/** Of equals, the first. */
export function extremesOf<Point extends Measures>(points: readonly Point[]): Record<Extreme, Point | null> {
  function find([measure, sign]: (typeof EXTREMES)[Extreme]): Point | null {
    let best: Point | null = null;
    let most = Number.NEGATIVE_INFINITY;
    for (const point of points) {
      const value = point[measure];
      if (value !== null && value * sign > most) [best, most] = [point, value * sign];
    }
    return best;
  }
  const found = Object.entries(EXTREMES).map(([name, extreme]) => [name, find(extreme)]);
  return Object.fromEntries(found) as Record<Extreme, Point | null>;
}

/** Cuts points, which are in order of time, into equal stretches of time, and keeps the lows, highs and end of each. */
export function thin<Point extends Measures>(points: readonly Point[]): Point[] {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || points.length <= MAX_POINTS) return [...points];
  const stretchMs = (last.ms - first.ms + 1) / STRETCHES;
  const stretches = Array.from({ length: STRETCHES }, (): Point[] => []);
  for (const point of points) stretches[Math.floor((point.ms - first.ms) / stretchMs)]?.push(point);
  const kept = new Set([first, ...stretches.flatMap((each) => [...Object.values(extremesOf(each)), each.at(-1)])]);
  return points.filter((point) => kept.has(point));
}
