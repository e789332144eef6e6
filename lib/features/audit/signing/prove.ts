import type { Reader } from "@/db/database";
import { refusal } from "@/lib/core/errors";
import { checkpointCovering } from "./checkpoints";
import { BLOCK_EVENTS, blockTree, dayTree } from "./day-tree";
import type { Checkpoint, InclusionProof } from "./format";
import type { MerkleTree } from "./merkle";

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
