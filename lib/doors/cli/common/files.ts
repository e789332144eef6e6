import { createReadStream } from "node:fs";
import { open, rm, writeFile } from "node:fs/promises";
import { isRefusal, messageOf, refusal } from "@/lib/core/errors";
import type { Mandate } from "@/lib/core/rules";

const CAUSES: Record<string, string> = {
  ENOENT: "no such file or directory",
  ENOTDIR: "no such file or directory",
  EISDIR: "it is a directory",
  EACCES: "permission denied",
  EEXIST: "it already exists, and was left as it is",
};

const causeOf = (error: unknown): string => CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);

/** Reads a file or pipe of any length, a chunk at a time. */
export async function* streamInputFile(path: string, lastByte?: number): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path, { end: lastByte });
  } catch (error) {
    throw refusal("invalid_input", `${path}: ${causeOf(error)}.`, error);
  }
}

/** Reads a file or pipe that the user named, and no more of it than the limit. */
export async function readInputFile(path: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of streamInputFile(path, maxBytes)) chunks.push(chunk);
  const bytes = Buffer.concat(chunks);
  if (bytes.length > maxBytes) throw refusal("too_large", `${path}: larger than the limit of ${maxBytes} bytes.`);
  return bytes;
}

function cannotCreate(path: string, error: NodeJS.ErrnoException): never {
  throw refusal(error.code === "EEXIST" ? "already_exists" : "invalid_input", `${path}: ${causeOf(error)}.`, error);
}

export const writeNewFile = (path: string, text: string): Promise<void> =>
  writeFile(path, text, { flag: "wx" }).catch((error) => cannotCreate(path, error));

/** Writes a new file that only its owner can read, and removes it again if the writing fails. */
export async function streamToNewFile(path: string, chunks: AsyncIterable<string>): Promise<void> {
  const file = await open(path, "wx", 0o600).catch((error) => cannotCreate(path, error));
  try {
    await writeFile(file, chunks).finally(() => file.close());
  } catch (error) {
    await rm(path, { force: true });
    throw isRefusal(error) ? error : refusal("storage_unavailable", `${path}: ${causeOf(error)}.`, error);
  }
}

const MAX_MANDATE_BYTES = 1024 * 1024;

export async function readMandateFile(path: string): Promise<Mandate> {
  // The YAML parser is loaded only by a command that is given a mandate.
  const { readMandate } = await import("@/lib/core/mandate/file");
  return readMandate(await readInputFile(path, MAX_MANDATE_BYTES), path);
}
