import { createPrivateKey, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { z } from "zod";
import { messageOf, refusal } from "@/lib/core/errors";
import { generateSigningKey, type SigningKey, signingKeyOf } from "./checkpoint";
import type { Checkpoint } from "./format";
import { replaceFile } from "./replace-file";

const MAX_KEY_BYTES = 16_384;

const SignedHead = z.object({ seq: z.int().min(1), head: z.string(), firstSeq: z.int().min(1), root: z.string() });
export type SignedHead = z.output<typeof SignedHead>;

/** Remembers the newest checkpoint outside the database, so that the key never signs a log that was rewritten since. */
interface LastSignedFile {
  readonly place: string;
  last(): Promise<SignedHead | null>;
  keep(checkpoint: Checkpoint): Promise<void>;
}

const NO_LAST_SIGNED_FILE: LastSignedFile = { place: "nowhere", last: async () => null, keep: async () => undefined };

function openLastSignedFile(file: string): LastSignedFile {
  async function last(): Promise<SignedHead | null> {
    if (!existsSync(file)) return null;
    try {
      return SignedHead.parse(JSON.parse(await readFile(file, "utf8")));
    } catch (error) {
      const reason = error instanceof z.ZodError ? "it is not a checkpoint" : messageOf(error);
      throw refusal("invalid_input", `${file} is damaged (${reason}). Run "audit verify", then move the file away.`, error);
    }
  }
  return {
    place: file,
    last,
    async keep(checkpoint) {
      if (checkpoint.seq > ((await last())?.seq ?? 0)) await replaceFile(file, `${JSON.stringify(checkpoint)}\n`);
    },
  };
}

interface SignerConfig {
  dataDir: string;
  signingKeyFile?: string | undefined;
  databaseLocation?: string;
}

/** Holds the private key. It reads its file at each use, so a rotation by another process is seen. */
export interface Signer {
  /** Where the key is kept, for messages. */
  readonly place: string;
  /** The key with this id, if it is held. A rotation that reached the log and then stopped is finished here. */
  find(keyId: string): SigningKey | null;
  /** The key, which is made if there is none. */
  current(): SigningKey;
  /** The key that is to follow, stored before the log names it. */
  next(): SigningKey;
  lastSignedFile(databaseLocation: string): LastSignedFile;
}

function readKey(file: string): SigningKey | null {
  if (!existsSync(file)) return null;
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_KEY_BYTES) throw new Error(`not a file of at most ${MAX_KEY_BYTES} bytes`);
    return signingKeyOf(createPrivateKey(readFileSync(file, "utf8").replace(/^\uFEFF/, "")));
  } catch (error) {
    const problem = `cannot be read as an Ed25519 private key in PEM, without a passphrase (${messageOf(error)})`;
    throw refusal("invalid_input", `The signing key ${file} ${problem}.`, error);
  }
}

/** A hard link appears whole or not at all and never replaces a file, so processes that start together agree on one key. */
function createKey(file: string): SigningKey {
  const draft = `${file}.${randomUUID()}`;
  const key = generateSigningKey();
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, key.privateKey.export({ type: "pkcs8", format: "pem" }), { mode: 0o600, flush: true });
    linkSync(draft, file);
    return key;
  } catch (error) {
    const other = readKey(file);
    if (other) return other;
    throw refusal("storage_unavailable", `Cannot write the signing key ${file} (${messageOf(error)}).`, error);
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}

/** Touches no file until it is used. */
export function openSigner({ dataDir, signingKeyFile, databaseLocation }: SignerConfig): Signer {
  const file = signingKeyFile ?? join(dataDir, "signing.key");
  const nextFile = `${file}.next`;
  return {
    place: file,
    find(keyId) {
      if (readKey(nextFile)?.keyId === keyId) {
        try {
          renameSync(nextFile, file);
        } catch (error) {
          // Another process may have finished it first.
          if (existsSync(nextFile)) throw error;
        }
      }
      const key = readKey(file);
      return key?.keyId === keyId ? key : null;
    },
    current: () => readKey(file) ?? createKey(file),
    next: () => readKey(nextFile) ?? createKey(nextFile),
    // The demo's database is signed with the same key, and may be thrown away at any time.
    lastSignedFile: (location) =>
      location === databaseLocation ? openLastSignedFile(join(dataDir, "last-checkpoint.json")) : NO_LAST_SIGNED_FILE,
  };
}

/** For a database that is as short-lived as the process. */
export function memorySigner(first: SigningKey = generateSigningKey()): Signer {
  let key = first;
  let next: SigningKey | null = null;
  return {
    place: "memory",
    find(keyId) {
      if (next?.keyId === keyId) [key, next] = [next, null];
      return key.keyId === keyId ? key : null;
    },
    current: () => key,
    next: () => {
      next ??= generateSigningKey();
      return next;
    },
    lastSignedFile: () => NO_LAST_SIGNED_FILE,
  };
}
