import type { Database } from "@/db/database";

/** The first whose pattern matches a table's name takes the table and its indexes. */
const PARTS: [name: string, tables: RegExp][] = [
  ["The log", /^events$/],
  ["Snapshot layers and mandates", /^contents$/],
  ["The paper venue's books", /^paper_/],
  ["Views and everything else", /./],
];

const MODEL_TEXT = `SELECT sum(length(deflated) + 2 * length(hash)) AS bytes FROM contents WHERE hash IN (
  SELECT part.value FROM events, json_each(body, '$.model') AS part WHERE events.type = 'decision.proposed')`;

/** Pages in use, divided by decisions. Prompts and responses are left out. Give it a database that the gate itself wrote. */
export async function bytesPerDecision(db: Database): Promise<Map<string, number>> {
  const decisions = (await db.get<{ n: number }>("SELECT count(*) AS n FROM decisions"))?.n ?? 0;
  const modelBytes = (await db.get<{ bytes: number }>(MODEL_TEXT))?.bytes ?? 0;
  const tables = await db.all<{ name: string; bytes: number }>(
    "SELECT tbl_name AS name, sum(pgsize) AS bytes FROM dbstat JOIN sqlite_master USING (name) GROUP BY 1",
  );
  const parts = new Map(PARTS.map(([name]) => [name, 0]));
  for (const { name, bytes } of tables) {
    const [part = ""] = PARTS.find(([, pattern]) => pattern.test(name)) ?? [];
    parts.set(part, (parts.get(part) ?? 0) + (bytes - (name === "contents" ? modelBytes : 0)) / decisions);
  }
  return parts;
}
