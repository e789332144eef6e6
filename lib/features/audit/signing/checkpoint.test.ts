import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "@/lib/core/hash";
import { temporaryPath } from "@/testing/support/database";
import { endorse, generateSigningKey, signCheckpoint, signedText, verifyCheckpoint, verifyEndorsement } from "./checkpoint";
import { openSigner } from "./signing-key";

const FIELDS = {
  seq: 7,
  head: "a".repeat(64),
  day: "2026-03-02",
  firstSeq: 1,
  root: "b".repeat(64),
  prevRoot: "0".repeat(64),
  signedAt: "2026-03-02T15:00:00.000Z",
};

test("OpenSSL verifies a checkpoint signed with a key that it made, and refuses a changed one", () => {
  const signingKeyFile = temporaryPath("own.pem");
  const cwd = dirname(signingKeyFile);
  execFileSync("openssl", ["genpkey", "-algorithm", "ed25519", "-out", signingKeyFile]);
  const key = openSigner({ dataDir: cwd, signingKeyFile }).current();
  const checkpoint = signCheckpoint(FIELDS, key);
  writeFileSync(join(cwd, "key.pem"), key.publicKey);
  writeFileSync(join(cwd, "signature"), Buffer.from(checkpoint.signature, "base64"));
  const statusFor = (text: string) => {
    writeFileSync(join(cwd, "body"), text);
    return spawnSync("openssl", "pkeyutl -verify -pubin -inkey key.pem -rawin -in body -sigfile signature".split(" "), { cwd })
      .status;
  };

  expect(statusFor(signedText(checkpoint))).toBe(0);
  expect(statusFor(signedText({ ...checkpoint, seq: 8 }))).toBe(1);
  const der = execFileSync("openssl", ["pkey", "-in", signingKeyFile, "-pubout", "-outform", "DER"]);
  expect(checkpoint.keyId).toBe(sha256(der.subarray(-32)));
});

test("a change to any field, an added field, or another key fails", () => {
  const key = generateSigningKey();
  const checkpoint = signCheckpoint(FIELDS, key);
  expect(verifyCheckpoint(checkpoint, key.publicKey)).toBe(true);
  for (const [name, value] of Object.entries({ ...checkpoint, note: "" })) {
    const changed = { ...checkpoint, [name]: typeof value === "number" ? value + 1 : `${value} ` };
    expect(verifyCheckpoint(changed, key.publicKey), name).toBe(false);
  }
  expect(verifyCheckpoint(checkpoint, generateSigningKey().publicKey)).toBe(false);
  expect(verifyCheckpoint(checkpoint, "not a key")).toBe(false);
});

test("an endorsement cannot be moved to another key", () => {
  const [old, next, other] = [generateSigningKey(), generateSigningKey(), generateSigningKey()];
  const record = endorse(next, old);
  expect(verifyEndorsement(record, old.publicKey)).toBe(true);
  expect(verifyEndorsement(record, other.publicKey)).toBe(false);
  expect(verifyEndorsement({ ...record, publicKey: other.publicKey }, old.publicKey)).toBe(false);
  expect(verifyEndorsement({ ...record, publicKey: other.publicKey, keyId: other.keyId }, old.publicKey)).toBe(false);
});

test("the key is made once, closed to other users, and a damaged one is named and left alone", () => {
  const file = temporaryPath("signing.key");
  const open = () => openSigner({ dataDir: dirname(file) }).current();
  expect(open().keyId).toBe(open().keyId);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const p256 = execFileSync("openssl", "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256".split(" ")).toString();
  for (const text of ["", "half a key", p256]) {
    writeFileSync(file, text);
    expect(open).toThrow(`${file} cannot be read as an Ed25519 private key`);
    expect(readFileSync(file, "utf8")).toBe(text);
  }
});
