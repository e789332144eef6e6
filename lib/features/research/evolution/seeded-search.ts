import { createDice, type Dice } from "@/lib/core/dice";
import type { EntryCondition, StrategyCandidate } from "../backtest/candidate";
import { describeRule } from "../backtest/describe";
import type { NUMBER_FIELDS } from "../bars/features";
import type { FieldSummary, Generated, GenerationRequest } from "./types";

type NumberField = (typeof NUMBER_FIELDS)[number];

const CYCLES: Partial<Record<EntryCondition["field"], number>> = { hour_utc: 24, day_of_week: 7 };

/** A field with more ways to be asked about is drawn more often: four labels are soon exhausted, and 24 hours are not. */
function anyCondition(dice: Dice, fields: FieldSummary[]): EntryCondition {
  const tickets = (summary: FieldSummary): number => ("labels" in summary ? 1 : summary.field === "hour_utc" ? 4 : 2);
  return randomCondition(dice, dice.pick(fields.flatMap((summary) => Array<FieldSummary>(tickets(summary)).fill(summary))));
}

function randomCondition(dice: Dice, summary: FieldSummary): EntryCondition {
  if ("labels" in summary)
    return { field: summary.field, op: dice.chance(80) ? "eq" : "neq", value: dice.pick(summary.labels) } as EntryCondition;
  const field = summary.field as NumberField;
  const cycle = CYCLES[field];
  if (cycle) return stretch(field, cycle, dice.between(0, cycle - 1), dice.between(1, Math.ceil(cycle / 3)));
  return { field, op: dice.pick(["gt", "lt"] as const), value: dice.pick(summary.quantiles) };
}

/** A close neighbour: a threshold a quantile or two away, or a stretch of time with one end moved. */
function nudgedCondition(dice: Dice, condition: EntryCondition, summary: FieldSummary): EntryCondition {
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
function stretch(field: NumberField, cycle: number, start: number, length: number): EntryCondition {
  return { field, op: "in", value: Array.from({ length }, (_, step) => (start + step) % cycle) };
}

type Exit = StrategyCandidate["exit_condition"];
interface Rule {
  direction: StrategyCandidate["entry_condition"]["direction"];
  conditions: EntryCondition[];
  exit: Exit;
}

const HOLDS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 36, 48];
const ATRS = [null, 1, 1.5, 2, 3, 5];
const MOST_CONDITIONS = 3;
const ATTEMPTS_PER_CANDIDATE = 20;
const FRESH_PERCENT = 30;
const GRAVE_PERCENT = 10;
/** A level of price, or of ATR in price units, mostly names a stretch of the past, which will not come again. */
const LEVELS: readonly string[] = ["price", "atr", "atr_d1", "atr_h1"];

/** The default generator: new rules, variations of the parents, and repairs of failed ones. It needs no key. */
export function seededSearch(request: GenerationRequest): Generated & { candidates: StrategyCandidate[] } {
  const dice = createDice(request.seed);
  const fields = request.fields.filter(({ field }) => !LEVELS.includes(field));
  const made = new Map<string, StrategyCandidate>();
  for (let attempt = 0; made.size < request.count && attempt < request.count * ATTEMPTS_PER_CANDIDATE; attempt++) {
    const { direction, conditions, exit } = nextRule(dice, fields, request);
    const name = `Rule ${request.generation}.${made.size + 1}`;
    const candidate = { name, description: "", entry_condition: { direction, conditions }, exit_condition: exit };
    const description = describeRule(candidate);
    if (!made.has(description) && !request.wasTried(candidate)) made.set(description, { ...candidate, description });
  }
  return { candidates: [...made.values()] };
}

function nextRule(dice: Dice, fields: FieldSummary[], { parents, graveyard }: GenerationRequest): Rule {
  if (graveyard.length > 0 && dice.chance(GRAVE_PERCENT)) {
    const grave = dice.pick(graveyard);
    const rule = ruleOf(grave.candidate);
    // A rule that lost may win the other way round. One that was too rare, or overfitted, needs fewer conditions.
    if (grave.reason === "lost_in_sample") return { ...rule, direction: rule.direction === "long" ? "short" : "long" };
    return withoutCondition(dice, rule);
  }
  if (parents.length === 0 || dice.chance(FRESH_PERCENT)) return freshRule(dice, fields);
  const favoured = (): Rule => ruleOf(dice.pick(parents.slice(0, dice.between(1, parents.length))).candidate);
  const child = mutated(dice, fields, favoured(), favoured());
  return dice.chance(30) ? mutated(dice, fields, child, favoured()) : child;
}

function ruleOf({ entry_condition: { direction, conditions }, exit_condition: exit }: StrategyCandidate): Rule {
  return { direction, conditions, exit };
}

function freshRule(dice: Dice, fields: FieldSummary[]): Rule {
  const exit = { max_holding_bars: dice.pick(HOLDS) };
  let rule: Rule = { direction: dice.pick(["long", "short"] as const), conditions: [], exit };
  for (let left = fields.length > 0 ? dice.between(1, 2) : 0; left > 0; left--)
    rule = withCondition(rule, anyCondition(dice, fields));
  return rule;
}

function mutated(dice: Dice, fields: FieldSummary[], rule: Rule, mate: Rule): Rule {
  const change = dice.pick([
    "nudge",
    "nudge",
    "nudge",
    "add",
    "add",
    "swap",
    "cross",
    "drop",
    "hold",
    "hold",
    "protect",
  ] as const);
  if (change === "drop") return withoutCondition(dice, rule);
  if (change === "add" && fields.length > 0) return withCondition(rule, anyCondition(dice, fields));
  if (change === "swap" && fields.length > 0) return withCondition(withoutCondition(dice, rule), anyCondition(dice, fields));
  if (change === "cross" && mate.conditions.length > 0) return withCondition(rule, dice.pick(mate.conditions));
  if (change === "protect") {
    const kind = dice.pick(["stop_loss_atr", "take_profit_atr", "trailing_stop_atr"] as const);
    return { ...rule, exit: { ...rule.exit, [kind]: dice.pick(ATRS) } };
  }
  if (change === "nudge" && rule.conditions.length > 0) {
    const condition = dice.pick(rule.conditions);
    const summary = fields.find(({ field }) => field === condition.field);
    if (summary) return withCondition(rule, nudgedCondition(dice, condition, summary));
  }
  const at = HOLDS.filter((hold) => hold < (rule.exit.max_holding_bars ?? 1)).length;
  return { ...rule, exit: { ...rule.exit, max_holding_bars: HOLDS[at + dice.pick([-2, -1, 1, 2])] ?? dice.pick(HOLDS) } };
}

/** Replaces any condition on the same field, and the oldest if there would be too many. */
function withCondition(rule: Rule, condition: EntryCondition): Rule {
  const others = rule.conditions.filter(({ field }) => field !== condition.field);
  return { ...rule, conditions: [...others, condition].slice(-MOST_CONDITIONS) };
}

function withoutCondition(dice: Dice, rule: Rule): Rule {
  const dropped = dice.between(0, Math.max(0, rule.conditions.length - 1));
  return { ...rule, conditions: rule.conditions.filter((_, index) => index !== dropped) };
}
