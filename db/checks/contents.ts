import { inflateRawSync } from "node:zlib";
import type { Reader } from "@/db/database";
import { among } from "@/db/filters";
import type { Findings } from "@/db/findings";
import { contents } from "@/db/schema";
import { messageOf } from "@/lib/core/errors";
import type { LogEvent } from "@/lib/core/events/events";
import { hashesNamedBy } from "@/lib/core/events/events";
import { sha256 } from "@/lib/core/hash";

const CONTENTS_PER_PAGE = 50;
const MAX_INFLATED_BYTES = 256 * 1024 * 1024;

/** Hashes every stored content again. Returns how many there are. */
export async function checkContents(db: Reader, findings: Findings): Promise<number> {
  let count = 0;
  let after = "";
  for (;;) {
    // Raw SQL: a damaged value may be no blob at all, which Drizzle would fail to map.
    const rows = await db.all<{ hash: string; deflated: Uint8Array }>(
      "SELECT hash, deflated FROM contents WHERE hash > ? ORDER BY hash LIMIT ?",
      [after, CONTENTS_PER_PAGE],
    );
    if (rows.length === 0) return count;
    for (const { hash, deflated } of rows) {
      checkContent(hash, deflated, findings);
      after = hash;
      count++;
    }
  }
}

export function checkContent(hash: string, deflated: Uint8Array, findings: Findings): void {
  const fault = faultOf(hash, deflated);
  if (fault) findings.add({ kind: "content", fault: "content_changed", hash, message: `Content ${hash}: ${fault}.` });
}

function faultOf(hash: string, deflated: Uint8Array): string | null {
  try {
    const computed = sha256(inflateRawSync(deflated, { maxOutputLength: MAX_INFLATED_BYTES }));
    return computed === hash ? null : `it hashes to ${computed}`;
  } catch (error) {
    return `it cannot be decompressed (${messageOf(error)})`;
  }
}

export async function checkNamedContentsExist(db: Reader, events: readonly LogEvent[], findings: Findings): Promise<void> {
  const namedBy = new Map(events.flatMap((event) => hashesNamedBy(event).map((hash) => [hash, event.seq] as const)));
  const stored = await db.orm
    .select({ hash: contents.hash })
    .from(contents)
    .where(among(contents.hash, [...namedBy.keys()]));
  for (const { hash } of stored) namedBy.delete(hash);
  for (const [hash, seq] of namedBy) {
    findings.add({
      kind: "content",
      fault: "content_missing",
      hash,
      message: `Content ${hash}: event ${seq} names it, but it is not stored.`,
    });
  }
}
