export const TEST_VERDICTS = ["PASS", "CAUTION", "FAIL", "INSUFFICIENT_DATA"] as const;
export type TestVerdict = (typeof TEST_VERDICTS)[number];
export type ValidationVerdict = Exclude<TestVerdict, "INSUFFICIENT_DATA">;

/** Fewer periods than this give no Sharpe ratio worth comparing. */
export const MIN_SLICE = 10;

export function graded(value: number, pass: number, caution: number): ValidationVerdict {
  if (value >= pass) return "PASS";
  return value >= caution ? "CAUTION" : "FAIL";
}

/** The worst of them. A test that could not run is no reason to pass. */
export function overall(verdicts: readonly TestVerdict[]): ValidationVerdict {
  if (verdicts.includes("FAIL")) return "FAIL";
  return verdicts.every((verdict) => verdict === "PASS") ? "PASS" : "CAUTION";
}
