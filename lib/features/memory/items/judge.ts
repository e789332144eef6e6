import { and, desc, eq, gt, inArray, lt, max, ne, type SQL, sql } from "drizzle-orm";
import { build, type Reader } from "@/db/database";
import { among, placeholders } from "@/db/filters";
import { memoryItems } from "@/db/schema";
import { judgeItem } from "@/lib/core/memory/eligibility";
import { type JudgedItem, spaceOf, type UsedFate } from "@/lib/core/memory/item";
import { forClaims, type Viewpoint } from "@/lib/core/memory/viewpoint";
import type { IsoTime } from "@/lib/core/time";
import { inForce, viewValues } from "./conditions";
import { type ItemRecord, itemsWhere } from "./items";

const NAMED = placeholders("ids", "request", "account", "claimsFrom", "claimsTo");

function newestRepeats(ofKind: SQL): SQL {
  const newest = build
    .select({ seq: memoryItems.seq })
    .from(memoryItems)
    .where(and(eq(memoryItems.sameness, sql`wanted.value`), ofKind, inForce(memoryItems)))
    .orderBy(desc(memoryItems.observedAt), desc(memoryItems.seq))
    .limit(1);
  return sql`SELECT ${newest} FROM json_each(${sql.placeholder("keys")}) AS wanted`;
}

const findNewestRepeats = itemsWhere(
  sql`${memoryItems.seq} IN (${newestRepeats(eq(memoryItems.kind, "decision"))} UNION ${newestRepeats(ne(memoryItems.kind, "decision"))})`,
);

const newestClaims = build
  .select({ seq: max(memoryItems.seq) })
  .from(memoryItems)
  .where(and(among(memoryItems.id, NAMED.ids), gt(memoryItems.space, NAMED.claimsFrom), lt(memoryItems.space, NAMED.claimsTo)))
  .groupBy(memoryItems.id);
const nearItems = build
  .select({ seq: memoryItems.seq })
  .from(memoryItems)
  .where(and(among(memoryItems.id, NAMED.ids), inArray(memoryItems.space, [NAMED.request, NAMED.account, ""])));
const findNamed = itemsWhere(inArray(memoryItems.seq, newestClaims.union(nearItems)));

/** Judges each record, against the newest items in force that say the same. */
export async function judgeRecords(db: Reader, records: readonly ItemRecord[], view: Viewpoint): Promise<JudgedItem[]> {
  if (records.length === 0) return [];
  const keys = JSON.stringify([...new Set(records.map(({ sameness }) => sameness))]);
  const others = await findNewestRepeats(db, { ...viewValues(view), keys });
  return records.map((record) => ({ ...judgeItem(record, view, others), item: record.item }));
}

interface NamedAsUsed {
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

/** How each id in `usedMemory` stood. Another account's id counts as unknown, so that no flag reveals that it exists. */
export async function judgeUsed(db: Reader, view: Viewpoint, { ids, requestId, now }: NamedAsUsed): Promise<UsedFate[]> {
  const distinct = [...new Set(ids)];
  if (distinct.length === 0) return [];
  const { account } = view;
  const records = await findNamed(db, {
    ids: JSON.stringify(distinct),
    request: spaceOf(undefined, { account, parentRequest: requestId }),
    account,
    // The spaces of an account's claims all begin with its id and a colon.
    claimsFrom: `${account}:`,
    claimsTo: `${account};`,
  });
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
