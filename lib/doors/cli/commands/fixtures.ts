import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { readFixtureSource } from "@/lib/features/fixtures/from-decision/fixture-source";
import { saveFixture } from "@/lib/features/fixtures/from-decision/save-fixture";
import { runScenarioFiles } from "@/lib/features/fixtures/scenarios/run";
import type { Cli } from "../common/context";
import { writeNewFile } from "../common/files";

async function run(cli: Cli, paths: string[]): Promise<void> {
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

async function save(cli: Cli, id: string, { out }: { out?: string }): Promise<void> {
  const fixture = await saveFixture(
    await cli.withDatabase({ readOnly: true }, (db) => readFixtureSource(db, COMMAND_LINE, { id })),
  );
  if (out !== undefined) await writeNewFile(out, fixture.yaml);
  if (fixture.exact) cli.note("Rounding changed the verdict, so the amounts are in exact proportion to the real ones.");
  cli.report({
    json: { ...fixture, file: out ?? null },
    text: out === undefined ? fixture.yaml : `Saved ${out}. It was run, and its verdict is ${fixture.verdict}, as recorded.`,
  });
}

export function define(fixtures: Command, cli: Cli): void {
  fixtures
    .command("run [files...]")
    .description("run these files or directories, or else the packaged scenarios; your own data is not touched")
    .action((paths: string[]) => run(cli, paths));
  fixtures
    .command("save <id>")
    .description("turn a decision into a scenario with invented names and amounts, which gives the same verdict")
    .option("--out <file>", "write a new file, in place of standard output")
    .action((id: string, options: { out?: string }) => save(cli, id, options));
}
