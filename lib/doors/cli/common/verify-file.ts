import { decodeText } from "@/lib/core/decode-text";
import { refusal } from "@/lib/core/errors";
import { MAX_BUNDLE_BYTES } from "@/lib/features/audit/bundle/page";
import { looksLikeBundle, verifyBundle } from "@/lib/features/audit/bundle/verify-bundle";
import type { Trust, Verification } from "@/lib/features/audit/signing/format";
import { splitLines } from "@/lib/features/audit/verify/split-lines";
import { verifyExport } from "@/lib/features/audit/verify/verify-export";
import { streamInputFile } from "./files";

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
