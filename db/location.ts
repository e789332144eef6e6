import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, refusal } from "@/lib/core/errors";
import { IN_MEMORY } from "./drivers/driver";

export const isRemote = (location: string): boolean => /^(https?|wss?|libsql):\/\//i.test(location);

/** `:memory:`, a server's URL, or the absolute path that a path or `file:` URL names. */
export function resolveLocation(location: string): string {
  if (location.trim() === "") throw refusal("invalid_input", "The database location is empty.");
  if (location === IN_MEMORY || location === `file:${IN_MEMORY}`) return IN_MEMORY;
  const scheme = /^([a-z][a-z0-9+.-]+):\/\//i.exec(location)?.[1]?.toLowerCase();
  if (scheme && scheme !== "file" && !isRemote(location)) {
    throw refusal("invalid_input", `A database is a file or a libsql, http(s) or ws(s) URL, not a ${scheme} URL.`);
  }
  try {
    if (scheme === "file") return fileURLToPath(location);
    if (scheme) return new URL(location).href;
    return resolve(/^file:/i.test(location) ? decodeURIComponent(location.slice("file:".length)) : location);
  } catch (error) {
    throw refusal("invalid_input", "The database URL is not well formed.", error);
  }
}

/** The location without the token or password that a URL may hold. */
export function describeLocation(location: string): string {
  if (!isRemote(location)) return location;
  const { protocol, host } = new URL(location);
  return `${protocol}//${host}`;
}

/** Where another thread or process finds a database. */
export interface DatabaseSource {
  location: string;
  authToken?: string;
}

/** Makes the data directory, closed to other users, if it is not there. */
export function ensureDataDir({ dataDir }: { dataDir: string }): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw refusal("invalid_input", `COUNTERSIGN_DATA: cannot use ${dataDir} as a directory (${messageOf(error)}).`, error);
  }
}
