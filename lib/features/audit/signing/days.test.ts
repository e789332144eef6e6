// @module-tag slow
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import type { Reader } from "@/db/database";
import { Store } from "@/db/store";
import { COMMAND_LINE } from "@/lib/core/actor";
import { GENESIS_HASH } from "@/lib/core/hash";
import { DAY_MS, virtualClock } from "@/lib/core/time";
import { runElsewhere } from "@/testing/support/database";
import { openSignedLog, type SignedLog } from "@/testing/support/signed-log";
import { verifyCheckpoint, verifyEndorsement, verifyProof } from "./checkpoint";
import { BLOCK_EVENTS, createProver } from "./day-tree";
import { checkpointNow, listDays, readDay, sealDays } from "./days";
import type { Checkpoint, InclusionProof } from "./format";
import { activeKey, listSigningKeys } from "./keys";
import { leafHash, MerkleTree, merkleRoot } from "./merkle";
import { rotateKey } from "./rotate";

/** One proof for each event, in the order given. For an earlier day's, `checkpointCovering` gives the checkpoint that it names. */
async function proveEvents(db: Reader, seqs: readonly number[], checkpoint: Checkpoint): Promise<InclusionProof[]> {
  const prove = createProver(db, checkpoint);
  const proofs = new Map<number, InclusionProof>();
  for (const seq of seqs.toSorted((a, b) => a - b)) proofs.set(seq, (await prove(seq)).proof);
  return seqs.flatMap((seq) => proofs.get(seq) ?? []);
}

const inclusionPath = (leaves: readonly string[], index: number): string[] => new MerkleTree(leaves.map(leafHash)).path(index);

async function tamper({ db }: SignedLog, sql: string) {
  const triggers = await db.all<{ name: string }>(
    "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'events'",
  );
  runElsewhere(db.location, `${triggers.map(({ name }) => `DROP TRIGGER ${name};`).join("")} ${sql}`);
}

test("days end at midnight UTC, chain over a day without events, and are sealed once", async () => {
  const log = await openSignedLog();
  expect(await sealDays(...log.signing)).toEqual([]);
  await log.add(3);
  log.clock.setMs(Date.parse("2026-03-02T23:59:59.999Z"));
  await log.add(2);
  expect(await sealDays(...log.signing)).toEqual([]);
  log.clock.advanceMs(1);
  await log.add(4);
  log.clock.advanceMs(2 * DAY_MS);

  const sealed = await sealDays(...log.signing);
  const hashes = await log.hashes();
  const [first, second] = [merkleRoot(hashes.slice(0, 5)), merkleRoot(hashes.slice(5, 9))];
  expect(sealed).toMatchObject([
    { day: "2026-03-02", firstSeq: 1, lastSeq: 5, root: first, prevRoot: GENESIS_HASH, checkpoint: { head: hashes[4] } },
    { day: "2026-03-03", firstSeq: 6, lastSeq: 9, root: second, prevRoot: first, checkpoint: { head: hashes[8] } },
  ]);
  expect(await listDays(log.db)).toEqual(sealed);
  expect(await readDay(log.db, "2026-03-04")).toBeNull();
  expect(await sealDays(...log.signing)).toEqual([]);

  const now = await checkpointNow(...log.signing);
  expect(now).toMatchObject({ day: "2026-03-05", firstSeq: 10, seq: 12, root: merkleRoot(hashes.slice(9)), prevRoot: second });
  expect(verifyCheckpoint(now, (await activeKey(...log.signing)).publicKey)).toBe(true);
  expect(await log.hashes()).toEqual(hashes);
});

test("two processes sealing at once leave one key and one seal", async () => {
  const log = await openSignedLog();
  await log.add(3);
  log.clock.advanceMs(DAY_MS);
  const sealed = await Promise.all([sealDays(...log.signing), sealDays(new Store(log.db, log.clock), log.signing[1], log.clock)]);
  expect(sealed.flat()).toHaveLength(1);
  expect(await log.hashes()).toHaveLength(5);
});

test("an event that a slower clock adds during the sealing is in its day's tree", async () => {
  const log = await openSignedLog();
  await checkpointNow(...log.signing);
  const ahead = virtualClock(log.clock.nowMs() + DAY_MS);
  const store = new Store(log.db, ahead);
  vi.spyOn(store, "append").mockImplementationOnce(async (...args) => {
    await log.add(1);
    await new Store(log.db, ahead).append(...args);
  });
  expect(await sealDays(store, log.signing[1], ahead)).toMatchObject([{ lastSeq: 2 }]);
});

test("proofs across blocks and days are the plain tree's, with a good, a damaged or no cache", async () => {
  const log = await openSignedLog();
  const size = 2 * BLOCK_EVENTS + 5;
  await log.add(size);
  log.clock.advanceMs(DAY_MS);
  await log.add(BLOCK_EVENTS - 2);
  const latest = await checkpointNow(...log.signing);
  const hashes = await log.hashes();
  const seqs = [latest.seq, 1, BLOCK_EVENTS, BLOCK_EVENTS + 1, size, size + 1];
  const paths = seqs.map((seq) =>
    seq > size ? inclusionPath(hashes.slice(size), seq - size - 1) : inclusionPath(hashes.slice(0, size), seq - 1),
  );
  for (const sql of ["SELECT 1", "UPDATE audit_blocks SET root = last_hash", "DELETE FROM audit_blocks"]) {
    runElsewhere(log.db.location, sql);
    expect((await proveEvents(log.db, seqs, latest)).map(({ path }) => path)).toEqual(paths);
    expect((await checkpointNow(...log.signing)).root).toBe(latest.root);
  }
  const { proof, checkpoint } = await createProver(log.db, latest)(7);
  expect([hashes[6], hashes[7]].map((hash = "") => verifyProof(hash, proof, checkpoint))).toEqual([true, false]);
  await expect(proveEvents(log.db, [latest.seq + 1], latest)).rejects.toMatchObject({ code: "not_found" });
});

test.each([
  ["cut", "DELETE FROM events WHERE seq > 4"],
  ["rebuilt", "UPDATE events SET hash = prev WHERE seq > 2"],
  ["changed below its head", "UPDATE events SET hash = prev WHERE seq = 2"],
])("the key is not put to a log that was %s since it last signed", async (_, sql) => {
  const log = await openSignedLog();
  await log.add(5);
  await checkpointNow(...log.signing);
  await tamper(log, `${sql}; DELETE FROM audit_checkpoints`);
  await expect(checkpointNow(...log.signing)).rejects.toThrow("Nothing was signed: the log up to event 6");
  log.clock.advanceMs(DAY_MS);
  await expect(sealDays(...log.signing)).rejects.toThrow("Nothing was signed");
});

test("after a rotation the old key vouches for the new, and no private key is in the database", async () => {
  const log = await openSignedLog();
  const old = await activeKey(...log.signing);
  await expect(rotateKey(...log.signing, { ...COMMAND_LINE, role: "operator" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(rotateKey(...log.signing, { ...COMMAND_LINE, accounts: ["A"] })).rejects.toMatchObject({ code: "forbidden" });
  const next = await rotateKey(...log.signing, COMMAND_LINE);
  expect(verifyEndorsement(next, old.publicKey)).toBe(true);
  expect(verifyCheckpoint(await checkpointNow(...log.signing), next.publicKey)).toBe(true);
  expect(readdirSync(log.dataDir).filter((name) => name.startsWith("signing"))).toEqual(["signing.key"]);
  const secret = readFileSync(join(log.dataDir, "signing.key"), "utf8").split("\n")[1];
  expect(JSON.stringify(await log.db.all("SELECT body FROM events"))).not.toContain(secret);
});

test.each(["before", "after"])("a rotation that stops %s its event is stored leaves a key that signs", async (when) => {
  const log = await openSignedLog();
  await activeKey(...log.signing);
  vi.spyOn(log.store, "append").mockImplementationOnce(async (...args) => {
    if (when === "after") await new Store(log.db, log.clock).append(...args);
    throw new Error("stopped");
  });
  await expect(rotateKey(...log.signing, COMMAND_LINE)).rejects.toThrow("stopped");
  const keys = await listSigningKeys(log.db);
  expect(keys).toHaveLength(when === "after" ? 2 : 1);
  expect((await checkpointNow(...log.signing)).keyId).toBe(keys.at(-1)?.keyId);
});

test("a missing key is never replaced silently, and a retired one is not taken back", async () => {
  const log = await openSignedLog();
  const file = join(log.dataDir, "signing.key");
  await activeKey(...log.signing);
  const retired = readFileSync(file);
  await rotateKey(...log.signing, COMMAND_LINE);
  const replace = () => rotateKey(...log.signing, COMMAND_LINE, { lost: true });
  await expect(replace()).rejects.toThrow("not lost");
  writeFileSync(file, retired);
  await expect(replace()).rejects.toThrow("retired");
  rmSync(file);
  await expect(checkpointNow(...log.signing)).rejects.toThrow("audit rotate --lost");
  const key = await replace();
  expect(key.endorsedBy).toBeUndefined();
  expect((await checkpointNow(...log.signing)).keyId).toBe(key.keyId);
});
