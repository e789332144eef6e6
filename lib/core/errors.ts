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
  already_approved: 409,
  not_unknown: 409,
  too_large: 413,
  rate_limited: 429,
  quota_exceeded: 429,
  state_unavailable: 503,
  storage_unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;
export type Refusal = Error & { code: ErrorCode };

export function refusal(code: ErrorCode, message: string, cause?: unknown): Refusal {
  return Object.assign(new Error(message, { cause }), { code });
}

/** A refusal whose wait becomes the header Retry-After. */
export const retryLater = (code: ErrorCode, message: string, retryAfterSeconds: number): Refusal =>
  Object.assign(refusal(code, message), { retryAfterSeconds });

/** Matches by code, because Next's bundle holds its own copy of every class. */
export function isRefusal(error: unknown, code?: ErrorCode): error is Refusal {
  if (typeof error !== "object" || error === null || !("code" in error) || typeof error.code !== "string") return false;
  return code ? error.code === code : Object.hasOwn(ERROR_STATUS, error.code);
}

export function messageOf(error: unknown): string {
  return typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
}

/** An error as plain data: for a reply, or for another thread or process, where an `Error` would lose its code. */
export interface ErrorData {
  code: ErrorCode | "internal_error";
  message: string;
}

export function errorData(error: unknown): ErrorData {
  return { code: isRefusal(error) ? error.code : "internal_error", message: messageOf(error) };
}

export const errorFromData = ({ code, message }: ErrorData): Error =>
  code === "internal_error" ? new Error(message) : refusal(code, message);

export const statusOf = ({ code }: ErrorData): number => (code === "internal_error" ? 500 : ERROR_STATUS[code]);

export interface InputProblem {
  path: (string | number)[];
  message: string;
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "keys with values",
  record: "keys with values",
};
const UNITS: Record<string, string> = { string: "character", array: "item", set: "item" };

function bound(origin: string, words: string, limit: number | bigint): string {
  const unit = UNITS[origin];
  return unit ? `expected ${words} ${limit} ${unit}${limit === 1 ? "" : "s"}` : `expected ${words} ${limit}`;
}

/** Zod words its own messages for programmers. A message that a schema gives is kept. */
function plainMessage(issue: z.core.$ZodIssue): string {
  if (!/^(Invalid|Too small|Too big)\b/.test(issue.message)) return issue.message;
  switch (issue.code) {
    case "invalid_type":
      return issue.message.endsWith("received undefined")
        ? "it is missing"
        : `expected ${KINDS[issue.expected] ?? issue.expected}`;
    case "too_small":
      return bound(issue.origin, issue.inclusive === false ? "more than" : issue.exact ? "exactly" : "at least", issue.minimum);
    case "too_big":
      return bound(issue.origin, issue.inclusive === false ? "less than" : issue.exact ? "exactly" : "at most", issue.maximum);
    case "invalid_value":
      return `expected ${issue.values.length > 1 ? "one of " : ""}${issue.values.map((value) => JSON.stringify(value)).join(", ")}`;
    case "invalid_format":
      return issue.format === "regex" ? `expected text that matches ${issue.pattern}` : `expected a valid ${issue.format}`;
    case "invalid_key":
      return issue.issues[0] ? plainMessage(issue.issues[0]) : "this key is not allowed";
    default:
      return issue.message === "Invalid input" ? "this value is not allowed" : issue.message;
  }
}

export function problemsOf(error: z.ZodError): InputProblem[] {
  return error.issues.flatMap((issue): InputProblem[] => {
    const path = issue.path.map((part) => (typeof part === "number" ? part : String(part)));
    if (issue.code !== "unrecognized_keys") return [{ path, message: plainMessage(issue) }];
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
