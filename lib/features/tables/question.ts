import { isRefusal, type Refusal, refusal } from "@/lib/core/errors";

export type DateOrder = "dmy" | "mdy";

/** Answers to what a file cannot say for itself. */
export interface ReadOptions {
  timezone?: string;
  dateOrder?: DateOrder;
  decimalMark?: "." | ",";
  currency?: string;
  /** The header that holds each field of a fill. */
  columns?: Record<string, string>;
}

/** The option that a file needs before it can be read. */
export interface Question {
  needs: keyof ReadOptions;
  /** For `columns`: the file's headers, and the fields that none of them was found to hold. */
  headers?: string[];
  missing?: string[];
}

const FLAGS: Record<keyof ReadOptions, string> = {
  timezone: "--timezone, such as --timezone UTC or --timezone America/New_York",
  dateOrder: "--date-order dmy or --date-order mdy",
  decimalMark: '--decimal-mark "." or --decimal-mark ","',
  currency: "--currency, such as --currency USD",
  columns: '--column FIELD=HEADER for each, such as --column "qty=Units filled"',
};

/** Refuses a file until an option is given. `why` is a sentence; the flag to give is added to it. */
export const needsOption = (question: Question, why: string): Refusal =>
  Object.assign(refusal("invalid_input", `${why} Give ${FLAGS[question.needs]}.`), { question });

export const questionOf = (error: unknown): Question | null =>
  isRefusal(error) && "question" in error ? (error.question as Question) : null;
