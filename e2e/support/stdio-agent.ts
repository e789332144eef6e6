import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Env } from "./cli";

const COUNTERSIGN = fileURLToPath(new URL("../../dist/countersign.js", import.meta.url));

export interface StdioAgent {
  client: Client;
  stdout(): string;
  stderr(): string;
}

let started = 0;

/** The official MCP client on a built command. The client skips a line that it cannot read, so `tee` keeps them all in `dir`. */
export async function startStdioAgent(dir: string, args: string[], env: Env): Promise<StdioAgent> {
  started += 1;
  const copy = join(dir, `stdout-${started}.jsonl`);
  const words = ["-c", '"$@" | tee "$0"', copy, process.execPath, COUNTERSIGN, ...args];
  const transport = new StdioClientTransport({ command: "sh", args: words, env, cwd: dir, stderr: "pipe" });
  let stderr = "";
  transport.stderr?.on("data", (chunk: Buffer) => {
    stderr += chunk;
  });
  const client = new Client({ name: "test-agent", version: "1" });
  await client.connect(transport).catch((cause: unknown) => {
    throw new Error(`countersign ${args.join(" ")} did not connect:\n${stderr}`, { cause });
  });
  return { client, stdout: () => readFileSync(copy, "utf8"), stderr: () => stderr };
}
