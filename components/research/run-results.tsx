import type { ReactNode } from "react";
import type { ReplayReport } from "@/lib/features/research/model-replay/report";
import type { Run } from "@/lib/features/research/runs/run";
import type { Validation } from "@/lib/features/research/validate/validate";
import { type BacktestRun, BacktestView } from "./backtest-view";
import { type EvolutionRun, EvolutionView } from "./evolution-view";
import { ReplayView } from "./replay-view";
import { ValidationView } from "./validation-view";

/** A stored run's kind says what its settings, state and result hold. */
export function RunResults({ run, ...chosen }: { run: Run; candidate?: string; reason?: string }): ReactNode {
  switch (run.kind) {
    case "evolution":
      return <EvolutionView run={run as EvolutionRun} {...chosen} />;
    case "backtest":
      return <BacktestView run={run as BacktestRun} />;
    case "validation":
      return run.result !== null && <ValidationView validation={run.result as Validation} />;
    case "replay": {
      const report = (run.result ?? run.state) as ReplayReport | null;
      return report && <ReplayView report={report} />;
    }
  }
}
