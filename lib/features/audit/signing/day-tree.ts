import { setImmediate } from "node:timers/promises";
import { between } from "drizzle-orm";
import { build, type Reader, type Statement } from "@/db/database";
import { findEventHeaders } from "@/db/log";
import { auditBlocks } from "@/db/schema";
import { refusal } from "@/lib/core/errors";
import { checkpointCovering } from "./checkpoints";
import type { Checkpoint, InclusionProof } from "./format";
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

async function blockTree(db: Reader, span: DaySpan, block: number): Promise<MerkleTree> {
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

export interface Proved {
  proof: InclusionProof;
  /** The one that `proof.checkpointSeq` names. */
  checkpoint: Checkpoint;
}

async function treeOf(db: Reader, checkpoint: Checkpoint): Promise<MerkleTree> {
  const { tree } = await dayTree(db, checkpoint, { cached: true });
  return tree.root === checkpoint.root ? tree : (await dayTree(db, checkpoint, { cached: false })).tree;
}

/**
 * Proves an event against `latest` if it is of that day, and otherwise against the seal of its own day. It keeps one day's
 * block roots and one block, so ask in the order of the log. It does not judge: a changed log gives a proof that fails.
 */
export function createProver(db: Reader, latest: Checkpoint): (seq: number) => Promise<Proved> {
  let day: { checkpoint: Checkpoint; tree: MerkleTree; block?: { index: number; tree: MerkleTree } } | undefined;
  return async (seq) => {
    if (!day || seq < day.checkpoint.firstSeq || seq > day.checkpoint.seq) {
      const checkpoint = seq >= latest.firstSeq ? latest : await checkpointCovering(db, seq);
      if (!checkpoint || seq > checkpoint.seq)
        throw refusal("not_found", `No checkpoint up to ${latest.seq} covers event ${seq}.`);
      day = { checkpoint, tree: await treeOf(db, checkpoint) };
    }
    const { checkpoint, tree } = day;
    const leaf = seq - checkpoint.firstSeq;
    const index = Math.floor(leaf / BLOCK_EVENTS);
    if (day.block?.index !== index) day.block = { index, tree: await blockTree(db, checkpoint, index) };
    const path = [...day.block.tree.path(leaf % BLOCK_EVENTS), ...tree.path(index)];
    return { proof: { eventSeq: seq, checkpointSeq: checkpoint.seq, path }, checkpoint };
  };
}
