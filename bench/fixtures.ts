import { messageOf } from "@/lib/core/errors";
import type { FixtureSource } from "@/lib/features/fixtures/from-decision/fixture-source";
import { saveFixture } from "@/lib/features/fixtures/from-decision/save-fixture";
import { demoSources, scenarioSources, seededDraw } from "@/testing/support/saved-fixture";
import { scratchFolder } from "./common/harness";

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

await saveEach("Demo", await demoSources(DEMO_DECISIONS));
await saveEach("Packaged scenarios", await scenarioSources([], scratchFolder()));
