import { expect, test } from "vitest";
import { leafHash, MerkleTree, merkleRoot, verifyInclusion } from "./merkle";

const inclusionPath = (leaves: readonly string[], index: number): string[] => new MerkleTree(leaves.map(leafHash)).path(index);

// The test values that Certificate Transparency publishes for RFC 6962.
const LEAVES = ["", "00", "10", "2021", "3031", "40414243", "5051525354555657", "606162636465666768696a6b6c6d6e6f"];
const ROOTS = [
  "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
  "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d",
  "fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125",
  "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77",
  "d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7",
  "4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4",
  "76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef",
  "ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c",
  "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
];

test.each(ROOTS.map((root, size) => ({ root, size })))("$size leaves give the published root", ({ root, size }) => {
  expect(merkleRoot(LEAVES.slice(0, size))).toBe(root);
  expect(new MerkleTree(LEAVES.slice(0, size).map(leafHash)).root).toBe(root);
});

test("paths are the published ones", () => {
  expect(inclusionPath(LEAVES.slice(0, 1), 0)).toEqual([]);
  expect(inclusionPath(LEAVES.slice(0, 3), 2)).toEqual([ROOTS[2]]);
  expect(inclusionPath(LEAVES, 5)).toEqual([
    "bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b",
    "ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0",
    ROOTS[4],
  ]);
  expect(inclusionPath(LEAVES.slice(0, 5), 1)).toEqual([
    ROOTS[1],
    "5f083f0a1a33ca076a95279832580db3e0ef4584bdff1f54c8a360f50de3031e",
    "bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b",
  ]);
});

test("in trees of up to 40 leaves, a path proves its own leaf at its own place, and nothing else", () => {
  for (let size = 1; size <= 40; size++) {
    const leaves = Array.from({ length: size }, (_, index) => String(index).padStart(64, "a"));
    const root = merkleRoot(leaves);
    for (const [index, leaf] of leaves.entries()) {
      const path = inclusionPath(leaves, index);
      const good = { leaf, index, size, path };
      expect(verifyInclusion(good, root)).toBe(true);
      const changes = [
        { leaf: "ff" },
        { leaf: `${leaf}z` },
        { index: index + 1 },
        { index: index - 1 },
        { index: index + 0.5 },
        { size: size * 2 },
        { path: [...path, root] },
        ...(size > 1 ? [{ path: path.slice(1) }, { path: path.map((hash) => hash.toUpperCase()) }] : []),
      ];
      expect(changes.filter((change) => verifyInclusion({ ...good, ...change }, root))).toEqual([]);
    }
  }
});
