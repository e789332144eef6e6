import type { Database } from "@/db/database";
import { openDatabase } from "@/db/open";
import { COMMAND_LINE } from "@/lib/core/actor";
import { virtualClock } from "@/lib/core/time";
import { fillDemo } from "@/lib/features/demo/fill";
import { openDesk } from "@/lib/features/desk";
import { type FixtureSource, readFixtureSource } from "@/lib/features/fixtures/from-decision/fixture-source";
import type { Draw } from "@/lib/features/fixtures/from-decision/save-fixture";
import { runScenarioFiles } from "@/lib/features/fixtures/scenarios/run";

export function seededDraw(seed: number): Draw {
  let state = seed;
  return (least, most) => {
    state = (state * 48_271) % 2_147_483_647;
    return least + (state % (most - least));
  };
}

async function sourcesIn(db: Database): Promise<FixtureSource[]> {
  const rows = await db.all<{ id: string }>("SELECT id FROM decisions ORDER BY seq");
  return Promise.all(rows.map((row) => readFixtureSource(db, COMMAND_LINE, row)));
}

export async function demoSources(decisions: number): Promise<FixtureSource[]> {
  const clock = virtualClock(Date.UTC(2026, 5, 5, 15));
  const desk = await openDesk({ location: ":memory:", clock, publicUrl: () => "" });
  try {
    await fillDemo(desk, clock, { decisions, seed: 1 });
    return await sourcesIn(desk.db);
  } finally {
    await desk.close();
  }
}

/** Every decision that these scenarios make. Their databases are left in `directory`. */
export async function scenarioSources(paths: string[], directory: string): Promise<FixtureSource[]> {
  const sources: FixtureSource[] = [];
  for (const { location } of (await runScenarioFiles(paths, { directory })).results) {
    const db = await openDatabase(location, { readOnly: true });
    sources.push(...(await sourcesIn(db).finally(() => db.close())));
  }
  return sources;
}
