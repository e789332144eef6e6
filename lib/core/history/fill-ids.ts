import { createHash } from "node:crypto";

const DIGEST_BYTES = 12;

export const digestOf = (fields: readonly unknown[]): string =>
  createHash("sha256").update(JSON.stringify(fields)).digest().toString("hex", 0, DIGEST_BYTES);

/** Ids for fills that have none. Identical rows are distinct fills, so each takes the next number. */
export function numberedIds(): (fields: readonly unknown[]) => string {
  const counts = new Map<string, number>();
  return (fields) => {
    const digest = digestOf(fields);
    const count = (counts.get(digest) ?? 0) + 1;
    counts.set(digest, count);
    return count === 1 ? digest : `${digest}-${count}`;
  };
}
