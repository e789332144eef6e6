import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import type { EvolutionResult, EvolutionState } from "@/lib/features/research/evolution/types";
import type { Run } from "@/lib/features/research/runs/run";
import { count } from "./figures";
import { Finalists } from "./finalists";
import { Generations } from "./generations";
import { Graveyard } from "./graveyard";

export type EvolutionRun = Run<unknown, EvolutionResult, EvolutionState>;

function holdoutWords({ holdoutOpened, finalists }: EvolutionResult): string {
  if (holdoutOpened) return "Opened by this run, and now spent";
  return finalists.some(({ verdict }) => verdict === "holdout_spent") ? "Spent by an earlier run" : "Not opened by this run";
}

/** An unfinished run shows the generations that it has been through. */
export function EvolutionView({ run, candidate, reason }: { run: EvolutionRun; candidate?: string; reason?: string }): ReactNode {
  const { result } = run;
  const search = result ?? run.state;
  if (!search) return null;
  const buried = result?.totalBuried ?? search.generations.reduce((sum, generation) => sum + generation.buried, 0);
  return (
    <>
      {result && (
        <>
          <Card className="p-3">
            <Facts>
              <Fact label="Graduated">{count(result.graduated.length)}</Fact>
              <Fact label="Trials in this run">{count(result.trials)}</Fact>
              <Fact label="Trials ever run on this data">{count(result.totalTrials)}</Fact>
              <Fact label="Holdout">{holdoutWords(result)}</Fact>
            </Facts>
          </Card>
          <Finalists result={result} chosen={candidate} />
        </>
      )}
      <Generations generations={search.generations} />
      <Graveyard graves={search.graveyard} total={buried} reason={reason} />
    </>
  );
}
