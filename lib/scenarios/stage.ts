import type { Database } from "@/db/database";
import { openDatabase } from "@/db/open";
import type { Actor } from "@/lib/core/actor";
import { type VirtualClock, virtualClock } from "@/lib/core/time";
import { type Desk, deskOver } from "@/lib/gate/desk";
import { type OpenScenarioVenue, onPaper, type ScenarioVenue } from "./scenario-venue";
import { Wire } from "./wire";

export const AGENT: Actor = { name: "scenario-agent", role: "agent", accounts: null };
export const OPERATOR: Actor = { name: "scenario-operator", role: "operator", accounts: null };
export const IN_MEMORY = ":memory:";

/** What one scenario's steps act on. */
export interface Stage {
  desk: Desk;
  venue: ScenarioVenue;
  wire: Wire;
  clock: VirtualClock;
  /** Snapshot ids by their `as` name, and each account's latest. */
  namedSnapshots: Map<string, string>;
  latestSnapshots: Map<string, string>;
  /** What the gate's background work threw since the list was last emptied. */
  faults: unknown[];
  restart(): Promise<void>;
}

/** The named snapshot, or else the account's latest. A name never given stands for an unknown id. */
export const snapshotIdOf = (stage: Stage, account: string, name: string | undefined): string | undefined =>
  name === undefined ? stage.latestSnapshots.get(account) : (stage.namedSnapshots.get(name) ?? name);

export async function openStage(
  location: string,
  startMs: number,
  publicUrl: string,
  openVenue: OpenScenarioVenue = onPaper,
): Promise<Stage> {
  const clock = virtualClock(startMs);
  const faults: unknown[] = [];
  const venue = openVenue(() => stage.desk, clock);
  const onError = (error: unknown): void => void faults.push(error);
  // With an empty environment, no scenario can come by the user's broker keys.
  const options = { clock, publicUrl: () => publicUrl, onError, env: {}, venues: venue.directory };
  const wire = new Wire();
  function wiredDesk(db: Database): Desk {
    const desk = deskOver(db, options);
    return { ...desk, gate: wire.connect(desk.gate) };
  }
  const stage: Stage = {
    desk: wiredDesk(await openDatabase(location)),
    venue,
    wire,
    clock,
    namedSnapshots: new Map(),
    latestSnapshots: new Map(),
    faults,
    async restart() {
      // A database in memory would not survive being closed.
      if (location !== IN_MEMORY) await stage.desk.close();
      stage.desk = wiredDesk(location === IN_MEMORY ? stage.desk.db : await openDatabase(location));
    },
  };
  return stage;
}
