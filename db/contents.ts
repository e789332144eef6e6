import { deflateRawSync, inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import type { Content, PackedContent } from "@/lib/core/hash";
import type { IsoTime } from "@/lib/core/time";
import type { Database, Reader, Statement } from "./database";
import { contents as contentsTable } from "./schema";
import { bytesIn, countUsage } from "./usage";
import { insert } from "./views/view";

const CACHE_CHARACTERS = 16_000_000;
const LARGEST_CACHED_CHARACTERS = 200_000;

/** What a database is known to hold. Content never changes, so nothing here goes stale. */
const caches = new WeakMap<Database, LRUCache<string, string>>();

function cacheOf(db: Database): LRUCache<string, string> {
  let cache = caches.get(db);
  if (!cache) {
    cache = new LRUCache({
      maxSize: CACHE_CHARACTERS,
      maxEntrySize: LARGEST_CACHED_CHARACTERS,
      sizeCalculation: (json) => json.length + 100,
    });
    caches.set(db, cache);
  }
  return cache;
}

export const pack = ({ hash, json }: Content): PackedContent => ({ hash, deflated: deflateRawSync(json) });

/** With a quota's id, each content that the database lacks counts against it. */
export function insertContents(
  db: Database,
  contents: readonly (Content | PackedContent)[],
  counted?: { quotaId: string | undefined; now: IsoTime },
): Statement[] {
  return contents
    .filter(({ hash }) => !cacheOf(db).has(hash))
    .flatMap((content) => {
      const { hash, deflated } = "json" in content ? pack(content) : content;
      const row = insert(
        contentsTable,
        { hash, deflated: Buffer.from(deflated.buffer, deflated.byteOffset, deflated.length) },
        "IGNORE",
      );
      return counted?.quotaId ? [countUsage(counted.quotaId, counted.now, bytesIn([row]), hash), row] : [row];
    });
}

export function noteStored(db: Database, contents: readonly (Content | PackedContent)[]): void {
  for (const content of contents) if ("json" in content) cacheOf(db).set(content.hash, content.json);
}

/** The bytes as they are stored, past the cache. Raw SQL: decisions and exports run it for every content. */
export async function readDeflated(db: Reader, hash: string): Promise<Uint8Array | undefined> {
  return (await db.get<{ deflated: Uint8Array }>("SELECT deflated FROM contents WHERE hash = ?", [hash]))?.deflated;
}

export async function readContent<Value>(db: Database, hash: string): Promise<Value> {
  let json = cacheOf(db).get(hash);
  if (json === undefined) {
    const deflated = await readDeflated(db, hash);
    if (deflated === undefined) throw new Error(`The log names content ${hash}, which is not stored. Run countersign doctor.`);
    json = inflateRawSync(deflated).toString();
    noteStored(db, [{ hash, json }]);
  }
  return JSON.parse(json) as Value;
}
