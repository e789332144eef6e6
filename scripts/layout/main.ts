import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { layoutProblems } from "./check";

const FOLDERS = ["app", "bench", "clients", "components", "db", "e2e", "lib", "scripts", "testing"];
// The formatter writes every import with double quotes.
const OWN_IMPORT = /(?:from |import |import\()"(@\/[^"]+|\.[^"]*)"/g;

const sources = new Set(
  FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => posix.join(folder, ...name.split(sep))),
  ).filter((path) => /(?<!\.test|\.spec)\.tsx?$/.test(path)),
);

function importsOf(file: string): string[] {
  return [...readFileSync(file, "utf8").matchAll(OWN_IMPORT)].flatMap(([, name = ""]) => {
    const path = (name.startsWith("@/") ? name.slice(2) : posix.join(posix.dirname(file), name)).replace(/\.js$/, "");
    return [`${path}.ts`, `${path}.tsx`, `${path}/index.ts`].find((candidate) => sources.has(candidate)) ?? [];
  });
}

const problems = layoutProblems(new Map([...sources].map((file) => [file, importsOf(file)])));
console.log(problems.join("\n") || `The layout of ${sources.size} source files is in order.`);
process.exitCode = problems.length > 0 ? 1 : 0;
