import { isRefusal, type Refusal, refusal } from "@/lib/core/errors";
import type { Question, ReadOptions } from "./history";

const FLAGS: Record<keyof ReadOptions, string> = {
  timezone: "--timezone, such as --timezone UTC or --timezone America/New_York",
  dateOrder: "--date-order dmy or --date-order mdy",
  decimalMark: '--decimal-mark "." or --decimal-mark ","',
  currency: "--currency, such as --currency USD",
  columns: '--column FIELD=HEADER for each, such as --column "qty=Units filled"',
};

/** Refuses a file until an option is given. `why` is a sentence; the flag to give is added to it. */
export const ask = (question: Question, why: string): Refusal =>
  Object.assign(refusal("invalid_input", `${why} Give ${FLAGS[question.needs]}.`), { question });

export const questionOf = (error: unknown): Question | null =>
  isRefusal(error) && "question" in error ? (error.question as Question) : null;
