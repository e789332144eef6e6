import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runCli } from "@/lib/doors/cli/run";
import { temporaryPath } from "../support/database";

export type Scratch = ReturnType<typeof openScratch>;

const neverHost = (): Promise<never> => Promise.reject(new Error("A command that starts a server needs a process of its own."));
const hosting = { serve: neverHost, startServer: neverHost };

/** A data directory that lasts for one test, with the command line over it. */
export function openScratch() {
  const dir = dirname(temporaryPath());
  const env: NodeJS.ProcessEnv = { NODE_ENV: "test", COUNTERSIGN_DATA: join(dir, "data") };

  function file(name: string, text: string): string {
    writeFileSync(join(dir, name), text);
    return join(dir, name);
  }
  async function run(...args: string[]): Promise<{ status: number; out: string; err: string }> {
    const out: string[] = [];
    const err: string[] = [];
    const status = await runCli(args, { env, hosting, writeOut: (text) => out.push(text), writeErr: (text) => err.push(text) });
    return { status, out: out.join(""), err: err.join("") };
  }
  /** Runs a command that must succeed, with `--json`. */
  async function json<Result = Record<string, unknown>>(...args: string[]): Promise<Result> {
    const { status, out } = await run(...args, "--json");
    if (status !== 0) throw new Error(`countersign ${args.join(" ")} ended with ${status}: ${out}`);
    return JSON.parse(out);
  }
  /** A paper account that may trade X, which is quoted at 10. */
  async function addAccount(id: string, cash: number, mandate?: object): Promise<void> {
    const mandateFile = file(`${id}.json`, JSON.stringify({ symbols: ["X"], ...mandate }));
    await json("paper", "quote", "X", "--bid", "10", "--ask", "10");
    await json("account", "add", id, "--venue", "paper", "--cash", String(cash), "--mandate", mandateFile);
  }
  async function addKey(role: string, ...accounts: string[]): Promise<string> {
    const options = accounts.flatMap((account) => ["--account", account]);
    return (await json<{ key: string }>("key", "add", "--role", role, ...options)).key;
  }
  return { dir, env, file, run, json, addAccount, addKey };
}
