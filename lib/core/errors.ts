import type { z } from "zod";

/** Every error that a caller can be given, with its HTTP status. */
export const ERROR_STATUS = {
  invalid_input: 400,
  unknown_symbol: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  already_exists: 409,
  request_conflict: 409,
  terms_mismatch: 409,
  not_held: 409,
  not_unknown: 409,
  too_large: 413,
  rate_limited: 429,
  state_unavailable: 503,
  storage_unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;
export type Refusal = Error & { code: ErrorCode };

export function refusal(code: ErrorCode, message: string, cause?: unknown): Refusal {
  return Object.assign(new Error(message, { cause }), { code });
}

/** Matches by code, because Next's bundle holds its own copy of every class. */
export function isRefusal(error: unknown, code?: ErrorCode): error is Refusal {
  if (typeof error !== "object" || error === null || !("code" in error) || typeof error.code !== "string") return false;
  return code ? error.code === code : Object.hasOwn(ERROR_STATUS, error.code);
}

export function messageOf(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
}

export interface InputProblem {
  path: (string | number)[];
  message: string;
}

export function problemsOf(error: z.ZodError): InputProblem[] {
  return error.issues.flatMap((issue): InputProblem[] => {
    const path = issue.path.map((part) => (typeof part === "number" ? part : String(part)));
    if (issue.code !== "unrecognized_keys") return [{ path, message: issue.message }];
    return issue.keys.map((key) => ({ path: [...path, key.slice(0, 80)], message: "unknown key" }));
  });
}

const MAX_PROBLEMS_SHOWN = 5;

export function describeProblems(problems: readonly InputProblem[]): string {
  const shown = problems
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  const hidden = problems.length - shown.length;
  return shown.join("; ") + (hidden > 0 ? `; and ${hidden} more` : "");
}

/** Parses, or refuses with `invalid_input` naming each field at fault. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown, place?: string): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = describeProblems(problemsOf(result.error));
  throw refusal("invalid_input", place ? `${place}: ${problems}` : problems);
}
