import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "@/lib/core/errors";
import type { FixtureSource } from "@/lib/features/fixtures/from-decision/fixture-source";
import { saveFixture } from "@/lib/features/fixtures/from-decision/save-fixture";
import { demoSources, scenarioSources, seededDraw } from "@/testing/support/saved-fixture";

const DEMO_DECISIONS = 200;

async function saveEach(name: string, sources: FixtureSource[]): Promise<void> {
  const draw = seededDraw(1);
  const counts = { rounded: 0, exact: 0, refused: 0 };
  for (const source of sources) {
    try {
      counts[(await saveFixture(source, draw)).exact ? "exact" : "rounded"]++;
    } catch (error) {
      counts.refused++;
      console.log(`  ${source.proposal.input.action.type}: ${messageOf(error)}`);
    }
  }
  console.log(
    `${name}: ${sources.length} decisions, ${counts.rounded} rounded, ${counts.exact} exact, ${counts.refused} refused`,
  );
}

const directory = await mkdtemp(join(tmpdir(), "countersign-bench-"));
try {
  await saveEach("Demo", await demoSources(DEMO_DECISIONS));
  await saveEach("Packaged scenarios", await scenarioSources([], directory));
} finally {
  await rm(directory, { recursive: true, force: true });
}
