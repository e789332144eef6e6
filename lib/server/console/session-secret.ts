import { randomBytes, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { link, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { refusal } from "@/lib/core/errors";

const MIN_SECRET_LENGTH = 32;

/** A hard link appears whole or not at all and never replaces a file, so servers that start together agree on one secret. */
async function createOnce(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  try {
    await writeFile(draft, text, { mode: 0o600, flush: true });
    await link(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    await rm(draft, { force: true });
  }
}

export async function loadSessionSecret(dataDir: string): Promise<string> {
  const file = join(dataDir, "session.secret");
  if (!existsSync(file)) await createOnce(file, randomBytes(32).toString("hex"));
  const secret = (await readFile(file, "utf8")).trim();
  if (secret.length < MIN_SECRET_LENGTH) {
    throw refusal("invalid_input", `${file} is damaged. Delete it and start again; everyone will have to sign in again.`);
  }
  return secret;
}
