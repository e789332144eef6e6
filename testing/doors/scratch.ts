import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { runCli } from "@/lib/doors/cli/run";

export interface CommandResult {
  status: number;
  out: string;
  err: string;
}

/** A data directory that lasts for one test, with the command line over it. */
export interface Scratch {
  dir: string;
  env: NodeJS.ProcessEnv;
  file(name: string, text: string): string;
  run(...args: string[]): Promise<CommandResult>;
  /** Runs a command that must succeed, with `--json`. */
  json<Result = Record<string, unknown>>(...args: string[]): Promise<Result>;
  /** A paper account that may trade X, which is quoted at 10. */
  addAccount(id: string, cash: number, mandate?: object): Promise<void>;
  addKey(role: string, ...accounts: string[]): Promise<string>;
}

const neverHost = (): Promise<never> => Promise.reject(new Error("A command that starts a server needs a process of its own."));
const hosting = { serve: neverHost, startServer: neverHost };

export function openScratch(): Scratch {
  const dir = mkdtempSync(join(tmpdir(), "countersign-test-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const env: NodeJS.ProcessEnv = { NODE_ENV: "test", COUNTERSIGN_DATA: join(dir, "data") };

  const scratch: Scratch = {
    dir,
    env,
    file(name, text) {
      writeFileSync(join(dir, name), text);
      return join(dir, name);
    },
    async run(...args) {
      const out: string[] = [];
      const err: string[] = [];
      const status = await runCli(args, { env, hosting, writeOut: (text) => out.push(text), writeErr: (text) => err.push(text) });
      return { status, out: out.join(""), err: err.join("") };
    },
    async json(...args) {
      const { status, out } = await scratch.run(...args, "--json");
      if (status !== 0) throw new Error(`countersign ${args.join(" ")} ended with ${status}: ${out}`);
      return JSON.parse(out);
    },
    async addAccount(id, cash, mandate) {
      const file = scratch.file(`${id}.json`, JSON.stringify({ symbols: ["X"], ...mandate }));
      await scratch.json("paper", "quote", "X", "--bid", "10", "--ask", "10");
      await scratch.json("account", "add", id, "--venue", "paper", "--cash", String(cash), "--mandate", file);
    },
    async addKey(role, ...accounts) {
      const options = accounts.flatMap((account) => ["--account", account]);
      return (await scratch.json<{ key: string }>("key", "add", "--role", role, ...options)).key;
    },
  };
  return scratch;
}
