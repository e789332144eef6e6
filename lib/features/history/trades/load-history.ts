import { eq } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { accounts } from "@/db/schema/views";
import { refusal } from "@/lib/core/errors";
import type { History } from "@/lib/core/history/history";
import { listImports } from "./fill-store";
import { mergeHistory } from "./merge-history";

/** Every fill of an account, each once, whether it came by file, by sync or through the gate. A replay takes it. */
export async function loadHistory(db: Reader, account: string): Promise<History> {
  const [row] = await db.orm.select({ state: accounts.state }).from(accounts).where(eq(accounts.id, account));
  if (!row) throw refusal("not_found", `account: there is no account "${account}".`);
  const { venue, currency } = row.state.config;
  const [latest] = await listImports(db, account, 1);
  const empty: History = { format: latest?.format ?? "gate", venue, currency, fills: [], repeats: 0, skipped: {} };
  const { fills, splits } = await mergeHistory(db, account, currency, empty);
  return { ...empty, fills, splits, gaps: latest?.gaps ?? [] };
}
