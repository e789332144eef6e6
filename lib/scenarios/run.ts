import { createReadStream, existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { messageOf, refusal } from "@/lib/core/errors";
import { MAX_YAML_BYTES } from "@/lib/core/yaml-document";
import { runScenario, type ScenarioResult } from "./run-scenario";
import { readScenarios, type Scenario } from "./scenario-file";

export interface FixturesResult {
  /** Counts of scenarios. */
  passed: number;
  failed: number;
  results: ScenarioResult[];
}

export interface FixturesOptions {
  /** Keeps each scenario's database, in a new folder under this one. */
  directory?: string;
  publicUrl?: string;
}

/** This code runs from lib/ and from a bundle, so it looks upward for the package's root. */
export function packagedFixtures(): string {
  const start = dirname(fileURLToPath(import.meta.url));
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, "fixtures", "gate"))) return join(folder, "fixtures");
  }
  throw new Error(`The installation is incomplete: there is no fixtures/ above ${start}.`);
}

const unreadable =
  (path: string) =>
  (error: NodeJS.ErrnoException): never => {
    throw refusal(
      "invalid_input",
      `${path}: ${error.code === "ENOENT" ? "no such file or directory." : messageOf(error)}`,
      error,
    );
  };

async function filesAt(path: string): Promise<string[]> {
  if (!(await stat(path).catch(unreadable(path))).isDirectory()) return [path];
  const names = await readdir(path, { recursive: true }).catch(unreadable(path));
  const visible = names.filter((name) => /\.ya?ml$/i.test(name) && !/(^|[\\/])\./.test(name));
  if (visible.length === 0) throw refusal("invalid_input", `${path}: the directory holds no .yaml or .yml file.`);
  return visible.sort().map((name) => join(path, name));
}

/** The scenarios in these files and directories; with none, the packaged ones. */
export async function loadScenarioFiles(paths: readonly string[]): Promise<Scenario[]> {
  const scenarios: Scenario[] = [];
  for (const path of paths.length > 0 ? paths : [packagedFixtures()]) {
    for (const file of await filesAt(path)) {
      // One byte past the limit is enough to refuse the file.
      const bytes = await buffer(createReadStream(file, { end: MAX_YAML_BYTES })).catch(unreadable(file));
      scenarios.push(...readScenarios(bytes, file));
    }
  }
  return scenarios;
}

async function newLocationIn(directory: string): Promise<string> {
  await mkdir(directory, { recursive: true });
  return join(await mkdtemp(join(directory, "scenario-")), "countersign.db");
}

export async function runScenarioFiles(
  paths: readonly string[],
  { directory, publicUrl }: FixturesOptions = {},
): Promise<FixturesResult> {
  const results: ScenarioResult[] = [];
  for (const scenario of await loadScenarioFiles(paths)) {
    const location = directory === undefined ? undefined : await newLocationIn(directory);
    results.push(await runScenario(scenario, { location, publicUrl }));
  }
  const passed = results.filter((result) => result.passed).length;
  return { passed, failed: results.length - passed, results };
}
