import { readFileSync, statSync } from "node:fs";
import { parseEnv } from "node:util";
import { refusal } from "@/lib/core/errors";

export type Environment = Readonly<Record<string, string | undefined>>;

const MAX_ENV_FILE_BYTES = 65_536;
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

export function readEnvFile(path: string): Environment {
  const problem = (what: string): Error => refusal("invalid_input", `The env file ${path} ${what}.`);
  let bytes: Buffer | null;
  try {
    const stats = statSync(path);
    bytes = stats.isFile() && stats.size <= MAX_ENV_FILE_BYTES ? readFileSync(path) : null;
  } catch (error) {
    throw problem((error as NodeJS.ErrnoException).code === "ENOENT" ? "does not exist" : "cannot be read");
  }
  if (!bytes) throw problem(`must be a regular file of at most ${MAX_ENV_FILE_BYTES / 1024} KiB`);
  // PowerShell writes UTF-16 with a byte order mark.
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const lines = new TextDecoder(encoding).decode(bytes).split(/[\r\n]/);
  // Node's parser takes a line of spaces, or one without a value, for the start of the next name.
  const settings = lines.map((line) => line.trim()).filter((line) => line.includes("="));
  return parseEnv(`${settings.join("\n")}\n`) as Environment;
}

/** No message repeats the value, and one that could not go in a header never reaches `fetch`, whose error would. */
export function credential(source: Environment, name: string, place: string): string {
  const value = source[name]?.trim();
  if (!value) throw refusal("invalid_input", `${name} is not set in ${place}.`);
  if (!/^[\x21-\x7e]{1,256}$/.test(value)) {
    throw refusal("invalid_input", `${name} in ${place} must be at most 256 printable characters, without spaces.`);
  }
  return value;
}

export function address(name: string, value: string | undefined, fallback: string): string {
  if (!value) return fallback;
  const url = URL.canParse(value) ? new URL(value) : null;
  const isPrivate = url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.includes(url.hostname));
  if (!url || !isPrivate || url.username || url.password || url.search) {
    throw refusal("invalid_input", `${name} must be an https address, or http on loopback, without a user or a query.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}
