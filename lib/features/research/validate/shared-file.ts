import { readFile, realpath, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { refusal } from "@/lib/core/errors";

const SHARED_FOLDER = "strategies";

/**
 * The only files that a caller may name are those an operator put in one folder of the data directory.
 * Every other path gets the same answer, so that none reveals what exists.
 */
export async function readSharedFile(dataDir: string, path: string, maxBytes: number): Promise<Buffer> {
  const folder = join(dataDir, SHARED_FOLDER);
  const [root, file] = await Promise.all([folder, resolve(folder, path)].map((place) => realpath(place).catch(() => null)));
  const found = root && file?.startsWith(root + sep) ? await stat(file) : null;
  if (!file || !found?.isFile())
    throw refusal(
      "not_found",
      `file_path: the folder "${SHARED_FOLDER}" of the server's data directory has no such file, and no other place is read. Send the file's text as content.`,
    );
  if (found.size > maxBytes) throw refusal("too_large", `file_path: larger than the limit of ${maxBytes} bytes.`);
  return readFile(file);
}
