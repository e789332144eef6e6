import { type Features, LABELS, type LabelField } from "../bars/features";
import { type BarField, conditionsOf, type EntryCondition, type StrategyCandidate } from "./candidate";

/** One bit per bar: set where every condition holds at that bar's close. */
export type Signals = Int32Array;

const MAX_REMEMBERED = 512;
/** A search asks for the same few conditions again and again. Features are never changed once computed. */
const remembered = new WeakMap<Features, Map<string, Signals>>();

export function signalsOf(features: Features, candidate: StrategyCandidate): Signals {
  const signals = new Int32Array(Math.ceil(features.price.length / 32)).fill(-1);
  for (const condition of conditionsOf(candidate)) {
    const choices = intervalsOf(condition).map((interval) => rememberedBits(features, condition.field, interval));
    for (let word = 0; word < signals.length; word++) {
      let any = 0;
      for (const bits of choices) any |= bits[word] as number;
      signals[word] = (signals[word] as number) & any;
    }
  }
  return signals;
}

/** The first signal at or after `from`, or an index past the last bar. */
export function nextSignal(signals: Signals, from: number): number {
  let word = from >>> 5;
  if (word >= signals.length) return signals.length * 32;
  let bits = (signals[word] as number) & (-1 << (from & 31));
  while (bits === 0) {
    if (++word === signals.length) return word * 32;
    bits = signals[word] as number;
  }
  return word * 32 + 31 - Math.clz32(bits & -bits);
}

function rememberedBits(features: Features, field: BarField, interval: Interval): Signals {
  const known = remembered.get(features) ?? new Map<string, Signals>();
  remembered.set(features, known);
  const key = `${field} ${interval.low} ${interval.high} ${interval.open === true}`;
  const bits = known.get(key) ?? bitsOf(features[field], interval);
  if (known.size >= MAX_REMEMBERED) known.clear();
  known.set(key, bits);
  return bits;
}

function bitsOf(column: Float64Array, { low, high, open }: Interval): Signals {
  const bits = new Int32Array(Math.ceil(column.length / 32));
  for (let index = 0; index < column.length; index++) {
    // NaN, a value not known yet, lies in no interval: it meets no condition, not even `neq`.
    const value = column[index] as number;
    const inside = open ? Number(value > low) & Number(value < high) : Number(value >= low) & Number(value <= high);
    bits[index >>> 5] = (bits[index >>> 5] as number) | (inside << (index & 31));
  }
  return bits;
}

interface Interval {
  low: number;
  high: number;
  /** Whether the ends are left out. */
  open?: boolean;
}

function intervalsOf(condition: EntryCondition): Interval[] {
  const numberOf = (value: number | string): number =>
    typeof value === "number" ? value : (LABELS[condition.field as LabelField] as readonly string[]).indexOf(value);
  if (condition.op === "between") return [{ low: condition.value[0], high: condition.value[1] }];
  if (condition.op === "in") return condition.value.map(numberOf).map((value) => ({ low: value, high: value }));
  const value = numberOf(condition.value);
  const open = condition.op !== "gte" && condition.op !== "lte";
  const above = { low: value, high: Infinity, open };
  const below = { low: -Infinity, high: value, open };
  return { gt: [above], gte: [above], lt: [below], lte: [below], neq: [below, above], eq: [{ low: value, high: value }] }[
    condition.op
  ];
}
