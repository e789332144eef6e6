import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { decodeText } from "@/lib/core/decode-text";
import { messageOf, parseInput, refusal } from "@/lib/core/errors";
import { counted } from "@/lib/core/wording";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readInputFile, streamInputFile } from "@/lib/doors/cli/common/files";
import { MAX_BUNDLE_BYTES } from "@/lib/features/audit/bundle/page";
import { looksLikeBundle, verifyBundle } from "@/lib/features/audit/bundle/verify-bundle";
import { keyIdOf } from "@/lib/features/audit/signing/checkpoint";
import {
  checkpointSchema,
  keptReceiptSchema,
  type Receipt,
  type Trust,
  type Verification,
} from "@/lib/features/audit/signing/format";
import { openSigner } from "@/lib/features/audit/signing/signing-key";
import { withLastSigned } from "@/lib/features/audit/signing/with-last-signed";
import { pemOfFile } from "@/lib/features/audit/timestamps/certificates";
import { splitLines, verifyExport } from "@/lib/features/audit/verify/verify-export";

const MAX_PEM_BYTES = 1024 * 1024;
const MAX_KEPT_BYTES = 16 * 1024 * 1024;

interface TrustOptions {
  key?: string[];
  checkpoint?: string[];
  receipt?: string[];
  authority?: string[];
}

async function readKeys(path: string): Promise<string[]> {
  const text = decodeText(await readInputFile(path, MAX_PEM_BYTES));
  const keys = text.match(/-----BEGIN PUBLIC KEY-----[^-]+-----END PUBLIC KEY-----/g) ?? [];
  try {
    if (keys.map(keyIdOf).length === 0) throw new Error('It holds no public key as PEM. "countersign audit key" prints one.');
  } catch (error) {
    throw refusal("invalid_input", `--key ${path}: ${messageOf(error)}`, error);
  }
  return keys;
}

/** One JSON value, a list of them, or one on each line. */
function valuesOf(text: string, path: string): { value: unknown; place: string }[] {
  try {
    const whole: unknown = JSON.parse(text);
    if (!Array.isArray(whole)) return [{ value: whole, place: path }];
    return whole.map((value, index) => ({ value, place: `${path}, item ${index + 1}` }));
  } catch {
    return text.split("\n").flatMap((line, index) => {
      const place = `${path}, line ${index + 1}`;
      try {
        return line.trim() === "" ? [] : [{ value: JSON.parse(line) as unknown, place }];
      } catch (error) {
        throw refusal("invalid_input", `${place}: it is not JSON (${messageOf(error)}).`, error);
      }
    });
  }
}

/** From a file, or a folder's JSON files. Each may be bare, or under its name in a reply or an export's line. */
async function readKept<Value>(path: string, name: string, schema: z.ZodType<Value>): Promise<Value[]> {
  const inFolder = await readdir(path).catch(() => null);
  const files = inFolder?.filter((file) => /\.jsonl?$/.test(file)).map((file) => join(path, file)) ?? [path];
  const kept: Value[] = [];
  for (const file of files) {
    for (const { value, place } of valuesOf(decodeText(await readInputFile(file, MAX_KEPT_BYTES)), file)) {
      const inner = (value as Record<string, unknown> | null)?.[name];
      kept.push(parseInput(schema, inner ?? value, `--${name} ${place}`));
    }
  }
  if (kept.length === 0) throw refusal("invalid_input", `--${name} ${path}: it holds no ${name}.`);
  return kept;
}

async function readReceipts(given: string): Promise<Receipt[]> {
  const [, seq, hash] = /^(\d+):(\w*)$/.exec(given) ?? [];
  if (seq === undefined) return readKept(given, "receipt", keptReceiptSchema);
  return [parseInput(keptReceiptSchema, { seq: Number(seq), hash: hash?.toLowerCase() }, "--receipt")];
}

async function fromEach<Value>(given: string[] = [], read: (each: string) => Promise<Value[]>): Promise<Value[]> {
  return (await Promise.all(given.map(read))).flat();
}

async function readTrust({ key, checkpoint, receipt, authority }: TrustOptions): Promise<Trust> {
  return {
    trustedKeys: await fromEach(key, readKeys),
    checkpoints: await fromEach(checkpoint, (path) => readKept(path, "checkpoint", checkpointSchema)),
    receipts: await fromEach(receipt, readReceipts),
    trustedAuthorities: await fromEach(authority, async (path) => [pemOfFile(await readInputFile(path, MAX_PEM_BYTES), path)]),
  };
}

const OPENING_BYTES = 256;

/** Verifies an export or an evidence bundle. The file is opened once, so it may be a pipe. */
export async function verifyFile(path: string, trust: Trust): Promise<Verification> {
  const rest = streamInputFile(path);
  const first = await rest.next();
  const opening = first.done ? Buffer.alloc(0) : first.value;
  async function* chunks(): AsyncGenerator<Buffer> {
    yield opening;
    yield* rest;
  }
  if (!looksLikeBundle(decodeText(opening.subarray(0, OPENING_BYTES)))) return verifyExport(splitLines(chunks()), trust);

  const parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of chunks()) {
    bytes += chunk.length;
    if (bytes > MAX_BUNDLE_BYTES)
      throw refusal("too_large", `${path}: larger than a bundle's limit of ${MAX_BUNDLE_BYTES} bytes.`);
    parts.push(chunk);
  }
  return verifyBundle(decodeText(Buffer.concat(parts)), trust);
}

export function verificationText({ checked, firstBreakAt, break: found, notProved }: Verification): string {
  const events = counted(checked, "event");
  if (!found) return [`Verified ${events}.`, ...notProved.map((text) => `Not proved: ${text}`)].join("\n");
  const place = [firstBreakAt !== null && ` at event ${firstBreakAt}`, found.line && ` on line ${found.line}`].filter(Boolean);
  return `NOT VERIFIED: ${found.kind}${place.join(",")}.\n${found.message}`;
}

async function verifyOwn(cli: Cli, trust: Trust): Promise<Verification> {
  // Loaded on demand, since a file is verified with no database.
  const { verifyDatabase } = await import("@/lib/features/audit/database/verify-database");
  const signer = openSigner(cli.config());
  return cli.withDatabase({ readOnly: true }, async (db) => verifyDatabase(db, await withLastSigned(db, signer, trust)));
}

export async function verify(cli: Cli, file: string | undefined, options: TrustOptions): Promise<void> {
  const trust = await readTrust(options);
  const result = await (file === undefined ? verifyOwn(cli, trust) : verifyFile(file, trust));
  cli.report({ json: result, text: verificationText(result), failed: !result.verified });
}
