import type { Reader } from "@/db/database";
import { judgeItem } from "@/lib/core/memory/eligibility";
import { type JudgedItem, spaceOf, type UsedFate } from "@/lib/core/memory/item";
import { forClaims, type Viewpoint } from "@/lib/core/memory/viewpoint";
import type { IsoTime } from "@/lib/core/time";
import { inForce, viewArgs, WITH_VIEW } from "./conditions";
import { type ItemRecord, loadItems, selectItems } from "./items";

const newest = (kinds: string): string => `SELECT (SELECT n.seq FROM memory_items n
  WHERE n.sameness = value AND n.observed_at <= v.cutoff AND ${kinds} AND ${inForce("n")}
  ORDER BY n.observed_at DESC, n.seq DESC LIMIT 1) AS seq FROM v, json_each(?)`;
const NEWEST_REPEATS = `${WITH_VIEW} ${newest("n.kind = 'decision'")} UNION ${newest("n.kind <> 'decision'")}`;

/** Judges each record, against the newest items in force that say the same. */
export async function judgeRecords(db: Reader, records: readonly ItemRecord[], view: Viewpoint): Promise<JudgedItem[]> {
  if (records.length === 0) return [];
  const keys = JSON.stringify([...new Set(records.map(({ sameness }) => sameness))]);
  const rows = await db.all<{ seq: number | null }>(NEWEST_REPEATS, [...viewArgs(view), keys, keys]);
  const seqs = rows.flatMap(({ seq }) => seq ?? []);
  const others = await loadItems(db, seqs);
  return records.map((record) => ({ ...judgeItem(record, view, others), item: record.item }));
}

export interface Use {
  ids: readonly string[];
  requestId: string;
  now: IsoTime;
}

/** What an id can mean to an account: a claim handed to this request, its own item, an unbound one, an older claim. */
function meaningsOf(id: string, records: readonly ItemRecord[], account: string, parentRequest: string): ItemRecord[] {
  const named = records.filter(({ item }) => item.id === id);
  const spaces = [spaceOf(undefined, { account, parentRequest }), spaceOf(account), spaceOf(undefined)];
  const near = spaces.flatMap((space) => named.filter((record) => record.space === space));
  return near.length > 0 ? near : named;
}

/** How each id in `usedMemory` stood. Another account's id names nothing here, so that no flag can tell of it. */
export async function judgeUsed(db: Reader, view: Viewpoint, { ids, requestId, now }: Use): Promise<UsedFate[]> {
  const distinct = [...new Set(ids)];
  if (distinct.length === 0) return [];
  const { account } = view;
  const json = JSON.stringify(distinct);
  const records = await selectItems(
    db,
    `m.seq IN (SELECT i.seq FROM memory_items i WHERE i.id IN (SELECT value FROM json_each(?)) AND i.space IN (?, ?, ?)
               UNION SELECT max(i.seq) FROM memory_items i
               WHERE i.id IN (SELECT value FROM json_each(?)) AND i.space > ? AND i.space < ? GROUP BY i.id)`,
    // The spaces of an account's claims all begin with its id and a colon.
    [json, spaceOf(undefined, { account, parentRequest: requestId }), account, "", json, `${account}:`, `${account};`],
  );
  const claimView = forClaims(view, requestId, now);
  const items = records.filter(({ item }) => !item.basis);
  const claims = records.filter(({ item }) => item.basis);
  const fates = [...(await judgeRecords(db, items, view)), ...claims.map((claim) => judgeItem(claim, claimView))];
  const bySeq = new Map(fates.map((fate) => [fate.seq, fate]));

  return distinct.map((id): UsedFate => {
    const meant = meaningsOf(id, records, account, requestId);
    const judged = meant.flatMap(({ item }) => bySeq.get(item.seq) ?? []);
    // An excluded claim was named to the agent by this id, so an item of the same id does not excuse it.
    const fate = meant[0]?.item.basis ? judged[0] : (judged.find(({ standing }) => standing !== "excluded") ?? judged[0]);
    return { id, seq: fate?.seq ?? null, standing: fate?.standing ?? "excluded", codes: fate?.codes ?? [] };
  });
}
