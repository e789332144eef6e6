import type { Command } from "commander";
import type { Cli } from "../context";

async function run(cli: Cli, paths: string[]): Promise<void> {
  const { runScenarioFiles } = await import("@/lib/scenarios/run");
  const { passed, failed, results } = await runScenarioFiles(paths);
  const lines = results.flatMap((result) => [
    `${result.passed ? "pass" : "FAIL"}  ${result.title}`,
    ...result.failures.map(({ message }) => `      ${message}`),
  ]);
  cli.report({
    json: {
      passed,
      failed,
      results: results.map(({ title, file, tags, passed, failures }) => ({ title, file, tags, passed, failures })),
    },
    text: [...lines, "", `${passed} passed, ${failed} failed`].join("\n"),
    failed: failed > 0,
  });
}

export function register(program: Command, cli: Cli): void {
  program
    .command("fixtures")
    .description("check the gate against scenario files")
    .command("run [files...]")
    .description("run these files or directories, or else the packaged scenarios; your own data is not touched")
    .action((paths: string[]) => run(cli, paths));
}
