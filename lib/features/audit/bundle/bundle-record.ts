import { liftEvent } from "@/db/decode";
import { decisionIdOf, type LogEvent } from "@/lib/core/events/events";
import { applyPatch } from "@/lib/core/json-patch";
import type { World } from "@/lib/core/world/world";
import type { ExportLine } from "../signing/format";

export function bundleRecordOf(lines: readonly ExportLine[]) {
  const stored = lines.filter((line) => "seq" in line);
  const events = stored.map(liftEvent);
  const others = lines.filter((line) => "kind" in line);
  const proposals = events.filter((event) => event.type === "decision.proposed");
  const [proposed] = proposals;
  if (!proposed || proposals.length > 1) throw new Error(`it holds ${proposals.length} proposals, where a bundle has one`);
  const own = events.filter((event) => decisionIdOf(event) === proposed.body.decisionId);
  const judgings = own.filter((event) => event.type === "decision.judged");
  if (judgings.length === 0) throw new Error("it holds no verdict");
  return {
    proposed,
    judgings,
    /** The decision's own events. */
    own,
    /** With them, those that it rests on: the mandates, the snapshot and the readings. */
    events,
    /** By `seq`. The page prints these, so that an old bundle still draws the same after its events get a new version. */
    storedBodies: new Map(stored.map(({ seq, body }) => [seq, body])),
    contents: new Map(others.flatMap((line) => (line.kind === "content" ? [[line.hash, line.value] as const] : []))),
    proofs: others.flatMap((line) => (line.kind === "proof" ? [line.proof] : [])),
    checkpoints: others.flatMap((line) => (line.kind === "checkpoint" ? [line.checkpoint] : [])),
    /** The days for which it holds an RFC 3161 token. */
    stampedDays: others.flatMap((line) => (line.kind === "timestamp" ? [line.day] : [])),
  };
}

/** A bundle's lines, sorted by kind. */
export type BundleRecord = ReturnType<typeof bundleRecordOf>;

export function contentIn({ contents }: BundleRecord, hash: string): unknown {
  if (!contents.has(hash)) throw new Error(`it lacks content ${hash}`);
  return contents.get(hash);
}

/** The state that the agent was shown, if any, and the state on which this verdict was given. */
export function worldsOf(record: BundleRecord, { body }: LogEvent<"decision.judged">): { seen: World | null; now: World } {
  if (body.circumstances.snapshot !== "seen") return { seen: null, now: applyPatch<World>({}, body.preSubmit) };
  const taken = record.events
    .filter((event) => event.type === "snapshot.taken")
    .find((event) => event.body.snapshotId === body.snapshotId);
  if (!taken) throw new Error(`it lacks snapshot ${body.snapshotId}`);
  const layers = Object.entries(taken.body.layers).map(([name, hash]) => [name, contentIn(record, hash)]);
  const seen: World = { ...Object.fromEntries(layers), stamps: taken.body.stamps };
  return { seen, now: applyPatch<World>(seen, body.preSubmit) };
}
