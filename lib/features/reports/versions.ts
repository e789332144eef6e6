import { eq } from "drizzle-orm";
import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import { columnsOf } from "@/db/filters";
import { groupVersions, mandates } from "@/db/schema";
import type { Mandate } from "@/lib/core/rules";
import type { GroupLimits } from "@/lib/core/rules/group-limits";
import type { SubjectName } from "./params";
import { NO_END, type Span } from "./span";

/** A mandate, or a group's limits, and when it was in force. */
export interface Version extends Span {
  seq: number;
  limits: Partial<Mandate> & Partial<GroupLimits>;
}

/** Those that were in force at some time in the span, oldest first. */
export async function versionsWithin(db: Database, { kind, name }: SubjectName, span: Span): Promise<Version[]> {
  const rows =
    kind === "group"
      ? await db.orm
          .select(columnsOf(groupVersions, "seq", "at", "limits"))
          .from(groupVersions)
          .where(eq(groupVersions.group, name))
          .orderBy(groupVersions.version)
      : await db.orm
          .select(columnsOf(mandates, "seq", "at", "hash"))
          .from(mandates)
          .where(eq(mandates.account, name))
          .orderBy(mandates.version);
  const versions: Version[] = [];
  for (const [index, row] of rows.entries()) {
    const to = rows[index + 1]?.at ?? NO_END;
    if (row.at >= span.to || to <= span.from) continue;
    versions.push({
      seq: row.seq,
      from: row.at,
      to,
      limits: "hash" in row ? await readContent<Mandate>(db, row.hash) : row.limits,
    });
  }
  return versions;
}
