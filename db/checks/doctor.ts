import type { Database } from "@/db/database";
import type { Problem } from "@/db/findings";
import { differingRows } from "./compare";
import { type Checked, examine } from "./examine";

export interface Diagnosis {
  ok: boolean;
  /** The file, the log and the contents are sound. Only then are the views compared, and can they be repaired. */
  logIsSound: boolean;
  checked: Checked;
  problemCount: number;
  /** The first hundred. */
  problems: Problem[];
}

/** Verifies the log and the contents, and compares every view with one rebuilt from the log. It writes nothing to `db`. */
export function checkDatabase(db: Database): Promise<Diagnosis> {
  return examine(db, async ({ findings, checked, scratch, tables }) => {
    const logIsSound = findings.count === 0;
    for (const table of logIsSound ? tables : []) {
      for await (const { problems } of differingRows(scratch, table)) for (const problem of problems) findings.add(problem);
    }
    return { ok: findings.count === 0, logIsSound, checked, problemCount: findings.count, problems: findings.listed };
  });
}
