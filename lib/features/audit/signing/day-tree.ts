import { setImmediate } from "node:timers/promises";
import { between } from "drizzle-orm";
import { build, type Reader, type Statement } from "@/db/database";
import { findEventHeaders } from "@/db/log";
import { auditBlocks } from "@/db/schema/audit";
import { refusal } from "@/lib/core/errors";
import { leafHash, MerkleTree, merkleRoot } from "./merkle";

/** A power of two, so that each block of a day is a subtree of the day's tree. */
export const BLOCK_EVENTS = 1024;

/** Events `firstSeq` to `seq`, of one day. */
interface DaySpan {
  firstSeq: number;
  seq: number;
}

export async function readLeaves(db: Reader, from: number, to: number): Promise<string[]> {
  const rows = await findEventHeaders(db, { afterSeq: from - 1, lastSeq: to });
  if (rows.length !== to - from + 1) {
    throw refusal("state_unavailable", `The log lacks some of the events ${from} to ${to}. Run "countersign audit verify".`);
  }
  return rows.map(({ hash }) => hash);
}

function boundsOf({ firstSeq, seq }: DaySpan, block: number): [from: number, to: number] {
  const from = firstSeq + block * BLOCK_EVENTS;
  return [from, Math.min(from + BLOCK_EVENTS - 1, seq)];
}

export async function blockTree(db: Reader, span: DaySpan, block: number): Promise<MerkleTree> {
  return new MerkleTree((await readLeaves(db, ...boundsOf(span, block))).map(leafHash));
}

async function cachedRoots(db: Reader, { firstSeq, seq }: DaySpan): Promise<Map<number, string>> {
  const blocks = await db.orm
    .select()
    .from(auditBlocks)
    .where(between(auditBlocks.lastSeq, firstSeq, seq));
  const ends = await findEventHeaders(db, { seqs: blocks.map(({ lastSeq }) => lastSeq) });
  const hashes = new Map(ends.map((event) => [event.seq, event.hash]));
  return new Map(
    blocks.filter((block) => hashes.get(block.lastSeq) === block.lastHash).map(({ lastSeq, root }) => [lastSeq, root]),
  );
}

/** The tree over the span's blocks, and the statements that cache the full blocks which had to be hashed. */
export async function dayTree(
  db: Reader,
  span: DaySpan,
  { cached }: { cached: boolean },
): Promise<{ tree: MerkleTree; toCache: Statement[] }> {
  const known = cached ? await cachedRoots(db, span) : new Map<number, string>();
  const roots: string[] = [];
  const toCache: Statement[] = [];
  for (let block = 0; block * BLOCK_EVENTS <= span.seq - span.firstSeq; block++) {
    const [from, to] = boundsOf(span, block);
    const isFull = to - from + 1 === BLOCK_EVENTS;
    let root = isFull ? known.get(to) : undefined;
    if (root === undefined) {
      const leaves = await readLeaves(db, from, to);
      root = merkleRoot(leaves);
      if (isFull) {
        const row = { lastSeq: to, lastHash: leaves.at(-1) ?? "", root };
        toCache.push(build.insert(auditBlocks).values(row).onConflictDoUpdate({ target: auditBlocks.lastSeq, set: row }));
        // The driver blocks its thread, which may be the gate's.
        await setImmediate();
      }
    }
    roots.push(root);
  }
  return { tree: new MerkleTree(roots), toCache };
}
