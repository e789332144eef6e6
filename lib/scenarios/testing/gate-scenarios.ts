import { join } from "node:path";
import { loadScenarioFiles, packagedFixtures } from "../run";
import type { Scenario } from "../scenario-file";

/** The packaged scenarios in which the venue plays a part. */
export const loadGateScenarios = (): Promise<Scenario[]> =>
  loadScenarioFiles(["gate", "rules"].map((folder) => join(packagedFixtures(), folder)));
