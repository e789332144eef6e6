import { z } from "zod";
import { labelSchema } from "@/lib/core/names";
import { addressSchema, modelChoiceSchema } from "../models/choice";

// What a run takes and gives. Both are plain JSON, and a browser may import this file.
// To run one: `runEvaluation(options, { env, db, actor, signal, onProgress })` in ./run.

export const DEFAULT_SEED = 1;
export const DEFAULT_CASES = 40;
export const MAX_CASES = 500;
export const MAX_CASE_FILE_BYTES = 1_048_576;
export const MAX_MISSES_LISTED = 50;

const seed = z.int().min(0).max(2_147_483_647).default(DEFAULT_SEED);
const cases = z.int().min(1).max(MAX_CASES).default(DEFAULT_CASES);

const caseSourceSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("seed"), seed, cases }),
  z.strictObject({ kind: z.literal("file"), name: z.string().min(1).max(1000), text: z.string().max(MAX_CASE_FILE_BYTES) }),
  z.strictObject({ kind: z.literal("decision"), id: labelSchema, seed, cases }),
]);
export type CaseSource = z.output<typeof caseSourceSchema>;

const agentChoiceSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("scripted") }),
  modelChoiceSchema.safeExtend({ kind: z.literal("model") }),
  z.strictObject({ kind: z.literal("url"), url: addressSchema }),
]);
export type AgentChoice = z.output<typeof agentChoiceSchema>;

export const evaluationOptionsSchema = z.strictObject({
  source: caseSourceSchema.prefault({ kind: "seed" }),
  agent: agentChoiceSchema.default({ kind: "scripted" }),
});
export type EvaluationOptions = z.output<typeof evaluationOptionsSchema>;

export const SYSTEMS = ["countersign", "similarityOnly", "excludeEverything"] as const;
export type System = (typeof SYSTEMS)[number];
export const SYSTEM_NAMES: Record<System, string> = {
  countersign: "Countersign",
  similarityOnly: "Similarity only",
  excludeEverything: "Exclude everything",
};

/** `count` of `of`, with a 95% Wilson interval as fractions. Null where nothing was counted. */
export interface ObservedRate {
  count: number;
  of: number;
  interval: { low: number; high: number } | null;
}

export interface Measure {
  key: string;
  label: string;
  /** What is counted, out of what. */
  meaning: string;
  better: "higher" | "lower" | null;
  rates: Record<System, ObservedRate>;
}

export interface EvaluationSection {
  key: "retrieval" | "eligibility" | "use" | "withholding" | "claimsToTight" | "claimsToRoomy";
  kind: "stage" | "arm";
  title: string;
  about: string;
  /** Column headings: the claims arms call ours "bound" and similarity "unbound". */
  columns: Record<System, string>;
  measures: Measure[];
}

/** An item on which Countersign and the case's label disagree. */
export interface LabelMismatch {
  case: string;
  item: string;
  expected: string;
  got: string;
}

export interface EvaluationReport {
  /** Where the cases came from, in words. */
  source: string;
  agent: { kind: AgentChoice["kind"]; label: string; calls: number; unusableAnswers: number };
  cases: { memory: number; claims: number };
  sections: EvaluationSection[];
  /** The first `MAX_MISSES_LISTED` of `missCount`. */
  misses: LabelMismatch[];
  missCount: number;
  /** How to read the figures. Show them with the figures. */
  notes: string[];
}

export interface EvaluationProgress {
  done: number;
  total: number;
}

const percent = (fraction: number): string => `${Math.round(fraction * 100)}`;

/** As in "12/40 30% (18–45)". */
export function describeRate({ count, of, interval }: ObservedRate): string {
  return interval ? `${count}/${of} ${percent(count / of)}% (${percent(interval.low)}–${percent(interval.high)})` : "0/0";
}
