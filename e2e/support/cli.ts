import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export type Env = Record<string, string>;

export const scratchDir = (): string => mkdtempSync(join(tmpdir(), "countersign-e2e-"));

/** Starts the built command line, with none of the developer's own settings. Against a running server it runs from source. */
export function spawnCli(dataDir: string, args: string[], env: Env = {}): ChildProcessWithoutNullStreams {
  const entry = process.env.COUNTERSIGN_E2E_URL ? ["--import", "tsx", "lib/server/main.ts"] : ["dist/countersign.js"];
  const inherited = { ...process.env };
  for (const name of Object.keys(inherited)) if (name.startsWith("COUNTERSIGN_")) delete inherited[name];
  return spawn(process.execPath, [...entry, ...args], { cwd: ROOT, env: { ...inherited, COUNTERSIGN_DATA: dataDir, ...env } });
}

export interface CliResult {
  status: number | null;
  stdout: string;
  stderr: string;
}

export async function runCli(dataDir: string, args: string[], env: Env = {}): Promise<CliResult> {
  const child = spawnCli(dataDir, args, env);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

function parseResult<Result>(args: string[], { status, stdout, stderr }: CliResult): Result {
  if (status !== 0) throw new Error(`countersign ${args.join(" ")} ended with ${status}:\n${stdout}${stderr}`);
  return JSON.parse(stdout);
}

/** Runs a command with `--json` and gives its result, or throws if it fails. */
export async function runCliJson<Result>(dataDir: string, args: string[], env: Env = {}): Promise<Result> {
  return parseResult(args, await runCli(dataDir, [...args, "--json"], env));
}

/** The same, with the built command line loaded into this process, which saves the start-up that most commands consist of. */
export async function runCliInProcess<Result>(dataDir: string, args: string[], env: Env = {}): Promise<Result> {
  const built: typeof import("@/lib/doors/cli/run") = await import(new URL("../../dist/run-cli.js", import.meta.url).href);
  const out: string[] = [];
  const err: string[] = [];
  const status = await built.runCli([...args, "--json"], {
    env: { NODE_ENV: "test", COUNTERSIGN_DATA: dataDir, ...env },
    writeOut: (text) => out.push(text),
    writeErr: (text) => err.push(text),
  });
  return parseResult(args, { status, stdout: out.join(""), stderr: err.join("") });
}
