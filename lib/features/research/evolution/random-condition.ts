import type { Dice } from "@/lib/core/dice";
import type { Condition } from "../backtest/candidate";
import type { NUMBER_FIELDS } from "../bars/features";
import type { FieldSummary } from "./types";

type NumberField = (typeof NUMBER_FIELDS)[number];

const CYCLES: Partial<Record<Condition["field"], number>> = { hour_utc: 24, day_of_week: 7 };

/** A field with more ways to be asked about is drawn more often: four labels are soon exhausted, and 24 hours are not. */
export function anyCondition(dice: Dice, fields: FieldSummary[]): Condition {
  const tickets = (summary: FieldSummary): number => ("labels" in summary ? 1 : summary.field === "hour_utc" ? 4 : 2);
  return randomCondition(dice, dice.pick(fields.flatMap((summary) => Array<FieldSummary>(tickets(summary)).fill(summary))));
}

function randomCondition(dice: Dice, summary: FieldSummary): Condition {
  if ("labels" in summary)
    return { field: summary.field, op: dice.chance(80) ? "eq" : "neq", value: dice.pick(summary.labels) } as Condition;
  const field = summary.field as NumberField;
  const cycle = CYCLES[field];
  if (cycle) return stretch(field, cycle, dice.between(0, cycle - 1), dice.between(1, Math.ceil(cycle / 3)));
  return { field, op: dice.pick(["gt", "lt"] as const), value: dice.pick(summary.quantiles) };
}

/** A close neighbour: a threshold a quantile or two away, or a stretch of time with one end moved. */
export function nudgedCondition(dice: Dice, condition: Condition, summary: FieldSummary): Condition {
  if ("labels" in summary) return randomCondition(dice, summary);
  const field = summary.field as NumberField;
  const cycle = CYCLES[field];
  const step = dice.pick([-2, -1, -1, 1, 1, 2]);
  if (cycle && condition.op === "in") {
    const [start, length] = [Number(condition.value[0]), condition.value.length];
    const [moved, grown] = dice.pick([
      [step, 0],
      [0, step],
      [step, -step],
    ] as const);
    return stretch(field, cycle, start + moved + cycle, Math.min(cycle - 1, Math.max(1, length + grown)));
  }
  if (condition.op !== "gt" && condition.op !== "lt") return randomCondition(dice, summary);
  const at = summary.quantiles.filter((quantile) => quantile < condition.value).length;
  return { ...condition, value: summary.quantiles[at + step] ?? condition.value };
}

/** Consecutive hours or days, which may run past midnight or Sunday. */
function stretch(field: NumberField, cycle: number, start: number, length: number): Condition {
  return { field, op: "in", value: Array.from({ length }, (_, step) => (start + step) % cycle) };
}
