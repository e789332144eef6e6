import { join } from "node:path";
import { loadScenarioFiles, packagedFixtures } from "@/lib/features/fixtures/scenarios/run";
import type { Scenario } from "@/lib/features/fixtures/scenarios/scenario-file";

/** The packaged scenarios in which the venue plays a part. */
export const loadGateScenarios = (): Promise<Scenario[]> =>
  loadScenarioFiles(["gate", "rules", "safety"].map((folder) => join(packagedFixtures(), folder)));
