import { eq, sql } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { among, columnsOf } from "@/db/filters";
import { groupVersions, type TimelineRow, timeline } from "@/db/schema";
import { type Actor, reaches } from "@/lib/core/actor";
import { sameJson } from "@/lib/core/json-patch";
import { distinctSorted, groupBy, keysOfEither } from "@/lib/core/records";
import { type Stay, staysIn } from "./scope";
import type { Setting } from "./wording";

/** A note or figure of a group may be about any account that was in it then, or that the same change took out. */
function hasEveryMember(actor: Actor, stays: readonly Stay[], seq: number): boolean {
  const counts = ({ joinedSeq, leftSeq }: Stay): boolean => leftSeq === null || (joinedSeq <= seq && seq <= leftSeq);
  return actor.role !== "agent" && stays.every((stay) => !counts(stay) || reaches(actor, stay.account));
}

/** What the actor may be told of each of these events of groups, by its `seq`. */
export async function groupSettingsOf(db: Reader, actor: Actor, rows: readonly TimelineRow[]): Promise<Map<number, Setting>> {
  const names = distinctSorted(rows.flatMap(({ group }) => group ?? []));
  if (names.length === 0) return new Map();
  const stays = groupBy(await staysIn(db, names), ({ group }) => group);
  const versions = await db.orm
    .select({
      ...columnsOf(groupVersions, "group", "version", "seq", "limits"),
      currency: sql<string>`${timeline.facts} ->> 'currency'`,
    })
    .from(groupVersions)
    .innerJoin(timeline, eq(timeline.seq, groupVersions.seq))
    .where(among(groupVersions.group, names))
    .orderBy(groupVersions.seq);

  function changedLimits(name: string, version: number): string[] {
    const [before = {}, after = {}] = [version - 1, version].map(
      (wanted): Record<string, unknown> | undefined =>
        versions.find((each) => each.group === name && each.version === wanted)?.limits,
    );
    return keysOfEither(before, after).filter((key) => !sameJson(before[key] ?? null, after[key] ?? null));
  }

  function settingOf(row: TimelineRow, name: string): Setting {
    const all = stays.get(name) ?? [];
    const isWhole = hasEveryMember(actor, all, row.seq);
    const moved = (end: "joinedSeq" | "leftSeq"): string[] =>
      all.filter((stay) => stay[end] === row.seq && reaches(actor, stay.account)).map(({ account }) => account);
    const limits = isWhole && row.type === "group_set" ? changedLimits(name, row.facts.version) : [];
    return {
      currency: versions.findLast(({ group, seq }) => group === name && seq <= row.seq)?.currency ?? "",
      group: { isWhole, joined: moved("joinedSeq"), left: moved("leftSeq"), changedLimits: limits },
    };
  }
  return new Map(rows.flatMap((row) => (row.group === null ? [] : [[row.seq, settingOf(row, row.group)] as const])));
}
