import type { OpenScenarioVenue, ScenarioSandbox } from "@/lib/features/fixtures/scenarios/sandbox";
import type { Args, Turn } from "../model/script";
import type { Truth } from "../model/truth";

/** One run's venue. */
export interface SimulatedVenue {
  open?: OpenScenarioVenue;
  truth(sandbox: ScenarioSandbox): Promise<Truth>;
  /** Steps that only this venue has, by their kind. */
  steps?: Record<string, (args: Args) => void>;
  /** Ends the faults that those steps began. */
  calm?: Turn;
  /** False for a step that the real venue's rules would not let happen. */
  permits?(turn: Turn, truth: Truth): boolean;
}
