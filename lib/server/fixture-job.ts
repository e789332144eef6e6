import { mkdir } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { isRefusal, refusal } from "@/lib/core/errors";
import type { ScenarioReport } from "@/lib/queries/fixture-runs";
import { expectedResponses, reportSteps } from "@/lib/scenarios/report";
import { loadScenarioFiles, packagedFixtures } from "@/lib/scenarios/run";
import { runScenario } from "@/lib/scenarios/run-scenario";
import { readScenarios, type Scenario } from "@/lib/scenarios/scenario-file";
import type { FixtureChoice } from "./fixture-choice";
import type { OnProgress } from "./jobs/messages";

const MAX_OWN_SCENARIOS = 50;
const MAX_OWN_STEPS = 1000;

export interface Fixture {
  id: string;
  file: string;
  title: string;
  about: string | null;
  checklist: boolean;
  responses: string[];
}

/** Each scenario's database is kept in the folder of its position under `directory`. */
export interface RunJob {
  choice: FixtureChoice;
  directory: string;
  publicUrl: string;
}

type Chosen = Scenario & { id: string | null };

async function packaged(): Promise<(Scenario & { id: string })[]> {
  const root = packagedFixtures();
  return (await loadScenarioFiles([root])).map((scenario) => {
    const file = relative(root, scenario.file).replaceAll(sep, "/");
    return { ...scenario, file, id: `${file}: ${scenario.title}` };
  });
}

const isChecklist = ({ tags }: Scenario): boolean => tags.includes("checklist");

export async function listFixtures(): Promise<Fixture[]> {
  return (await packaged()).map((scenario) => {
    const { id, file, title, about = null } = scenario;
    return { id, file, title, about, checklist: isChecklist(scenario), responses: expectedResponses(scenario) };
  });
}

function own(yaml: string, name: string): Chosen[] {
  const scenarios = readScenarios(yaml, name);
  if (scenarios.length > MAX_OWN_SCENARIOS || scenarios.flatMap(({ steps }) => steps).length > MAX_OWN_STEPS) {
    const limit = `${MAX_OWN_SCENARIOS} scenarios and ${MAX_OWN_STEPS} steps`;
    throw refusal("invalid_input", `${name}: the console runs at most ${limit}. Use \`countersign fixtures run\`.`);
  }
  return scenarios.map((scenario) => ({ ...scenario, id: null }));
}

async function choose(choice: FixtureChoice): Promise<Chosen[]> {
  if (choice.run === "own") return own(choice.yaml, choice.name);
  const all = await packaged();
  if (choice.run === "all") return all;
  const chosen = all.filter((scenario) => (choice.run === "one" ? scenario.id === choice.id : isChecklist(scenario)));
  if (chosen.length === 0) throw refusal("not_found", "There is no such fixture. Reload the page.");
  return chosen;
}

export async function runFixtures({ choice, directory, publicUrl }: RunJob, onProgress: OnProgress): Promise<ScenarioReport[]> {
  const reports: ScenarioReport[] = [];
  const chosen = await choose(choice);
  for (const [position, scenario] of chosen.entries()) {
    onProgress({ done: position, total: chosen.length });
    const { id, title, about = null, file } = scenario;
    const folder = join(directory, String(position));
    await mkdir(folder, { recursive: true });
    const result = await runScenario(scenario, { location: join(folder, "countersign.db"), publicUrl }).catch((error) => {
      throw isRefusal(error) ? refusal(error.code, `${file}: "${title}" could not be set up: ${error.message}`) : error;
    });
    reports.push({ fixture: id, title, about, file, passed: result.passed, steps: reportSteps(result) });
  }
  return reports;
}
