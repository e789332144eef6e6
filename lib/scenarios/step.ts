import { z } from "zod";
import { accountIdSchema, labelSchema } from "@/lib/core/names";
import type { Stage } from "./stage";

/** A step with its arguments checked, ready to run. */
export interface Move {
  /** The account that it names, if any. */
  account: string | undefined;
  run(stage: Stage, account: string): Promise<unknown>;
}

/** A kind of step is a schema that turns its arguments into a move. */
export type StepKind = z.ZodType<Move>;

export const account = accountIdSchema.optional();
/** YAML reads an unquoted `1` as a number, which is still a fair name. */
export const name = z.preprocess((value) => (typeof value === "number" ? String(value) : value), labelSchema);

/** `run` is given the step's account, or else the scenario's first. */
export function stepKind<Args extends { account?: string | undefined }>(
  schema: z.ZodType<Args>,
  run: (stage: Stage, args: Args, account: string) => Promise<unknown>,
): StepKind {
  return schema.transform((args): Move => ({ account: args.account, run: (stage, id) => run(stage, args, id) }));
}
