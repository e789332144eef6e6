import { execFileSync } from "node:child_process";

const LIMIT_MS = 15 * 60_000;

/** Gives the command's standard output, and throws unless it succeeds. */
export function run(command, args, cwd, options = {}) {
  const stdio = ["ignore", "pipe", "inherit"];
  return execFileSync(command, args, { cwd, stdio, encoding: "utf8", timeout: LIMIT_MS, maxBuffer: 2 ** 26, ...options });
}
