import { posix } from "node:path";

/** Imports point one way: a folder may import those after it, and none before it. */
const LAYERS = ["app", "components", "lib/server", "lib/doors", "lib/features", "lib/gate", "lib/venues", "db", "lib/core"];
const MAX_FILES_IN_A_FOLDER = 30;

/** The files that each source file imports, type imports too. All paths are from the project's root. */
export type Imports = ReadonlyMap<string, readonly string[]>;

const layerOf = (file: string): number => LAYERS.findIndex((layer) => file.startsWith(`${layer}/`));
const featureOf = (file: string): string | undefined => /^lib\/features\/[^/]+/.exec(file)?.[0];

function importProblem(file: string, imported: string): string | undefined {
  if (layerOf(file) < 0) return undefined;
  if (layerOf(imported) < 0) return `${file} imports ${imported}, which is not part of the product.`;
  if (layerOf(imported) < layerOf(file)) return `${file} imports ${imported}, but imports point one way: ${LAYERS.join(" → ")}.`;
  const [own, other] = [featureOf(file), featureOf(imported)];
  if (!own || !other || own === other || imported === `${other}/index.ts`) return undefined;
  return `${file} imports ${imported}, but a feature uses another only through its index.ts.`;
}

/** Finds circles of any length between the groups that `groupOf` puts files in, and names one import for each step. */
function circles(imports: Imports, groupOf: (file: string) => string | undefined): string[] {
  const steps = new Map<string, Map<string, string>>();
  for (const [file, all] of imports) {
    for (const imported of all) {
      const [from, to] = [groupOf(file), groupOf(imported)];
      if (from && to && from !== to) steps.set(from, (steps.get(from) ?? new Map()).set(to, `${file} imports ${imported}`));
    }
  }
  const found: string[] = [];
  const visited = new Set<string>();
  function visit(group: string, groups: string[], how: string[]): void {
    const start = groups.indexOf(group);
    if (start >= 0) found.push(`These folders import each other: ${how.slice(start).join("; ")}.`);
    if (visited.has(group)) return;
    visited.add(group);
    for (const [next, step] of steps.get(group) ?? []) visit(next, [...groups, group], [...how, step]);
  }
  for (const group of steps.keys()) visit(group, [], []);
  return found;
}

function crowdedFolders(files: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const folder of files.map(posix.dirname)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count > MAX_FILES_IN_A_FOLDER)
    .map(([folder, count]) => `${folder} has ${count} source files, and may have ${MAX_FILES_IN_A_FOLDER}.`);
}

export function layoutProblems(imports: Imports): string[] {
  const wrongWay = [...imports].flatMap(([file, all]) => all.flatMap((imported) => importProblem(file, imported) ?? []));
  const round = new Set([...circles(imports, posix.dirname), ...circles(imports, featureOf)]);
  return [...wrongWay, ...round, ...crowdedFolders([...imports.keys()])];
}
