import { hash } from "node:crypto";

// RFC 6962, section 2.1. Leaves and hashes are passed as hex.

const hashHex = (hex: string): string => hash("sha256", Buffer.from(hex, "hex"), "hex");
const isHash = (text: unknown): text is string => typeof text === "string" && /^[0-9a-f]{64}$/.test(text);

const EMPTY_ROOT = hashHex("");
export const leafHash = (leaf: string): string => hashHex(`00${leaf}`);
const nodeHash = (left: string, right: string): string => hashHex(`01${left}${right}`);

/** The root of the leaves added so far, in O(log n) memory. */
export class MerkleStream {
  /** The roots of the full subtrees, largest first: one for each bit set in `size`. */
  private readonly peaks: string[] = [];
  size = 0;

  add(leaf: string): void {
    let node = leafHash(leaf);
    for (let below = this.size; below % 2 === 1; below = (below - 1) / 2) node = nodeHash(this.peaks.pop() as string, node);
    this.peaks.push(node);
    this.size += 1;
  }

  root(): string {
    return this.size === 0 ? EMPTY_ROOT : this.peaks.reduceRight((right, left) => nodeHash(left, right));
  }
}

export function merkleRoot(leaves: Iterable<string>): string {
  const stream = new MerkleStream();
  for (const leaf of leaves) stream.add(leaf);
  return stream.root();
}

/** A tree held whole. Its lowest level is leaf hashes, or the roots of subtrees of one size, a power of two. */
export class MerkleTree {
  private readonly levels: (readonly string[])[];
  readonly root: string;

  constructor(nodes: readonly string[]) {
    this.levels = [nodes];
    let level = nodes;
    while (level.length > 1) {
      const above: string[] = [];
      for (let index = 0; index < level.length; index += 2) {
        const [left, right] = [level[index] as string, level[index + 1]];
        above.push(right === undefined ? left : nodeHash(left, right));
      }
      this.levels.push(above);
      level = above;
    }
    this.root = level[0] ?? EMPTY_ROOT;
  }

  /** The siblings of the node at `index`, from the bottom up. */
  path(index: number): string[] {
    return this.levels.flatMap((level, height) => level[(index >>> height) ^ 1] ?? []);
  }
}

interface Inclusion {
  leaf: string;
  /** From 0. */
  index: number;
  size: number;
  path: readonly string[];
}

/** The root that a path leads to; null if it cannot be a path to that place in a tree of that size. */
function rootOfPath({ leaf, index, size, path }: Inclusion): string | null {
  if (!Number.isSafeInteger(index) || !Number.isSafeInteger(size) || index < 0 || index >= size) return null;
  if (!/^(?:[0-9a-f]{2})*$/.test(leaf)) return null;
  let node = leafHash(leaf);
  let used = 0;
  for (let at = index, last = size - 1; last > 0; at = Math.floor(at / 2), last = Math.floor(last / 2)) {
    const isRight = at % 2 === 1;
    if (!isRight && at === last) continue;
    const sibling = path[used++];
    if (!isHash(sibling)) return null;
    node = isRight ? nodeHash(sibling, node) : nodeHash(node, sibling);
  }
  return used === path.length ? node : null;
}

export const verifyInclusion = (inclusion: Inclusion, root: string): boolean => rootOfPath(inclusion) === root;
