import type { z } from "zod";
import { decisionFilterSchema } from "./list-decisions";
import type { QueryName } from "./registry";

/** The queries that a browser may ask for directly, each with the schema of its params. */
export const LIVE_QUERIES = {
  listDecisions: decisionFilterSchema,
} satisfies Partial<Record<QueryName, z.ZodType>>;

export type LiveName = keyof typeof LIVE_QUERIES;
