import type { z } from "zod";
import type { ActionOf, OrderAction, Side } from "../action";
import { type Decimal, type DecimalText, dec, nonNegativeDecimal, text } from "../decimal";
import type { InputProblem } from "../errors";
import type { Instrument } from "../venue-read";
import type { Stage, Unit } from "../verdict";
import type { World } from "../world/world";
import type { Mandate, MandateKey } from "./index";
import type { AccountPast, Finding, OrderTerms, PastFacts, PolicyInput, PolicyVersion, ReplayGap } from "./types";

// What a definition holds. The console imports the definitions too, so they use no Node module.

export const FORM_GROUPS = ["Scope", "Size", "Losses and stops", "Approval", "Pace", "Prices and freshness"] as const;

export interface KeyDefinition {
  /** A default is filled in when a mandate is saved, so one that was saved before the key existed lacks it. */
  schema: z.ZodType;
  /** The unit of a figure, or what the key holds instead. */
  kind: Exclude<Unit, "text"> | "list" | "prose" | "word" | "switch" | "choice" | "hours" | "perSymbol";
  group: (typeof FORM_GROUPS)[number];
  label: string;
  help: string;
  /** What holds without it, where that is neither a default nor nothing. */
  whenEmpty?: string;
  choices?: readonly string[];
  /** For a value made of several figures: their labels by key or index, and the words that join them. */
  parts?: { labels: Record<string, string>; joiner: string };
  /** Its YAML in the starter mandate. A comment begins a new paragraph there. */
  starter?: { value: string; comment?: string };
  /** YAML that the starter mandate offers as a comment, given its first symbol. */
  example?(symbol: string): string;
  /** What an agent's rationale may call it, beside the words of its name. */
  otherWords?: string;
}

/** The snapshot seen, or the pre-submit state. */
export interface JudgedState {
  world: World;
  mandate: Mandate;
  policyVersion: PolicyVersion;
}

/** An entry of any quantity, at this price. */
export interface Sizing extends JudgedState {
  symbol: string;
  side: Side;
  /** The value of one unit at the entry's price. */
  unitValue: Decimal;
  /** The entry's stop. For `capacity`, the farthest that the mandate allows. */
  stopLoss?: DecimalText;
  /** The position, counted toward this side, if every open order on the side filled. */
  exposure: Decimal;
  available: Decimal;
  equity: Decimal;
  grossExposure: Decimal;
  past: PastFacts;
  /** The order only reduced the position in the snapshot that it names. */
  wasReducing?: boolean;
}

/** One source for the verdict, the resize and the snapshot's capacity, so that the three cannot disagree. */
export interface SizeLimit {
  /** The largest quantity that passes, before rounding to the step. */
  room: Decimal;
  actual(qty: Decimal): Figure;
  limit: Figure;
}

export interface SizedEntry {
  order: OrderAction;
  qty: Decimal;
  price: Decimal;
  step: DecimalText;
  wasCut: boolean;
}

/** The points at which policy asks the rules, and what it hands them. A failure rejects, unless it says otherwise here. */
export interface CheckArguments {
  /** Any action, before all else. */
  proposal: [PolicyInput];
  /** An order that is not reducing, whatever its size. */
  entry: [PolicyInput, OrderAction];
  /** Whatever takes from a position: a close, a reducing order, or an entry that passes through one. */
  reduction: [PolicyInput, symbol: string];
  reducingOrder: [PolicyInput, OrderTerms];
  close: [PolicyInput, ActionOf<"close">];
  setStop: [PolicyInput, ActionOf<"set_stop">];
  cancel: [PolicyInput, ActionOf<"cancel">];
  /** These two are asked of the snapshot seen and of the pre-submit state. A failure makes an entry abstain. */
  quote: [JudgedState, symbol: string];
  account: [JudgedState];
  /** Whether an entry can be sent at this moment. A failure makes it abstain. */
  sending: [PolicyInput, OrderAction];
  /** An entry, after any resize. */
  sizedEntry: [PolicyInput, SizedEntry];
  /** The same, on known state. Its finding takes the place of the rule's own `entry` check, if that passed. */
  filledEntry: [PolicyInput, SizedEntry];
  /** An entry after any resize, which a failure holds for a person. */
  hold: [PolicyInput, SizedEntry];
  /** An entry that would be held. */
  heldEntry: [PolicyInput];
}

/** A check gives null where the rule is off or cannot be evaluated. */
export type Checks = { [Point in keyof CheckArguments]?: (...args: CheckArguments[Point]) => Finding | null };

interface SizeChecks {
  orderSize?(sizing: Sizing): SizeLimit | null;
  /** Asked only while the portfolio is readable. */
  positionSize?(sizing: Sizing): SizeLimit | null;
  /** In place of a check, for a code that a hold ends with. */
  endsHold?: true;
}

type OneOrMore<Parts> = Parts & { [Name in keyof Parts]-?: Required<Pick<Parts, Name>> }[keyof Parts];

/** An account as the gate last saw it. `equity` is its last reconciled reading, or null before the first. */
export interface MeterInput extends JudgedState {
  equity: DecimalText | null;
  past: PastFacts;
}

export interface LimitUse {
  /** Null while it is not known. */
  actual: DecimalText | null;
  /** Null where the mandate sets none. */
  limit: DecimalText | null;
  /** The rule's own by default. */
  unit?: Unit;
}

export interface Reason {
  stage: Stage;
  /** Of the check's `actual` and `limit`. */
  unit: Unit;
  /** The rule's name, which reads well whether it passed or failed. */
  label: string;
  /** What went wrong, as a clause. */
  failure: string;
}

export type Rule = Reason &
  OneOrMore<Checks & SizeChecks> & {
    /** What the agent can do next. */
    advice: string;
    /** The first policy version that has the rule, and the last. To change a rule, branch on `policyVersion` in its check. */
    since: PolicyVersion;
    until?: PolicyVersion;
    /** The mandate keys that set its limit. A rule with none is always in force, and no mandate loosens it. */
    keys: readonly MandateKey[];
    /** What it reads that a history of fills may lack. A replay that lacks one does not judge the rule. */
    needs: readonly ReplayGap[];
    /** What it reads as well while one of its keys is set. */
    keyNeeds?: { [key: string]: ReplayGap };
    /** Looks up what its check reads in `past`. There is no order for another action, a snapshot's capacity or the overview. */
    facts?(past: AccountPast, world: World, mandate: Mandate, order: OrderAction | null): Promise<PastFacts>;
    /** Whether it turns away every entry on this side of the symbol, which leaves `capacity` only what reduces. */
    withholds?(state: JudgedState, symbol: string, side: Side): boolean;
    /** Its failure can clear by itself, so it keeps a hold waiting. That is true of every rule that abstains. */
    temporary?: true;
    /** Its column in the overview's use of limits. `read` gives null where there is nothing to show without a limit. An `optional` one is left out where no account has it. */
    meter?: { name: string; label?: string; column: number; optional?: true; read(input: MeterInput): LimitUse | null };
    /** Where its keys contradict one another. Such a mandate is refused. */
    conflicts?(mandate: Mandate): (InputProblem | false)[];
    /** Where it can never fire, or the venue cannot meet it. `listed` is what the venue lists, if it has been read. */
    warnings?(mandate: Mandate, listed?: Record<string, Instrument>): (string | false)[];
  };

export type KeyDefinitions = Record<string, KeyDefinition>;
/** By reason code. */
export type Rules = Record<string, Rule>;

export const reason = (stage: Stage, unit: Unit, label: string, failure: string): Reason => ({ stage, unit, label, failure });

export const RETAKE = "Take a new snapshot and decide again.";
export const WAIT = "Wait, then take a new snapshot.";
export const ONLY_REDUCE = "Positions can still be reduced.";

type Figure = Decimal | string | number;
const spell = (figure: Figure): string => (typeof figure === "string" ? figure : text(figure));

/** Words in `actual` and `limit` may change between releases. The numbers in them may not: recomputing compares those. */
export const finding = (passed: boolean, actual: Figure, limit: Figure): Finding => ({
  passed,
  actual: spell(actual),
  limit: spell(limit),
});

const numberUpTo = (most: number): z.ZodType<number, string | number> =>
  nonNegativeDecimal.transform(Number).refine((value) => value <= most, `must be at most ${most}`);
export const seconds = numberUpTo(315_360_000);
export const days = numberUpTo(36_500);
export const count = numberUpTo(1_000_000).refine(Number.isInteger, "must be a whole number");

/** For warnings: whether both limits are set, and the first is the larger. */
export const isAbove = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && dec(a).gt(b);
