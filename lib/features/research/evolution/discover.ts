import { describeProblems, problemsOf } from "@/lib/core/errors";
import { type Candidate, candidateSchema } from "../backtest/candidate";
import type { Bars } from "../bars/bar";
import { featuresOf } from "../bars/features";
import { summariseFields } from "./fields";
import { segmentsOf } from "./segments";
import type { CandidateGenerator } from "./types";

/** Candidates from the in-sample bars. None is backtested, so none is a trial yet. */
export async function discover(
  bars: Bars,
  generator: CandidateGenerator,
  { count, seed }: { count: number; seed: number },
): Promise<{ candidates: Candidate[]; tokens: number; errors: string[] }> {
  const fields = summariseFields(featuresOf(bars), segmentsOf(bars).inSample);
  const start = { generation: 1, parents: [], graveyard: [], wasTried: () => false };
  const generated = await generator({ ...start, count, seed, timeframe: bars.timeframe, fields });
  const candidates: Candidate[] = [];
  const errors = [...(generated.errors ?? [])];
  for (const [index, given] of generated.candidates.slice(0, count).entries()) {
    const parsed = candidateSchema.safeParse(given);
    if (parsed.success) candidates.push(parsed.data);
    else errors.push(`Candidate ${index + 1}: ${describeProblems(problemsOf(parsed.error))}`);
  }
  return { candidates, tokens: generated.tokens ?? 0, errors };
}
