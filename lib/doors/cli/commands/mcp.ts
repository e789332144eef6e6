import type { Command } from "commander";
import { runBridge } from "@/lib/doors/mcp/stdio/bridge";
import type { Cli } from "../common/context";
import { loadAccount } from "../common/load-account";
import { parsePort } from "../common/options";

interface McpOptions {
  account?: string;
  url?: string;
  name?: string;
  port?: number;
}

/** A key brings its own accounts. Without one, the agent gets exactly one. */
async function accountFor(cli: Cli, { account, url }: McpOptions): Promise<string | undefined> {
  if (url !== undefined || cli.env.COUNTERSIGN_KEY?.trim()) return account;
  // Loaded on demand, since a bridge to a remote server needs no gate.
  const { defaultAccount } = await import("@/lib/features/accounts/default-account");
  return cli.withDesk(async (desk) =>
    account === undefined ? defaultAccount(desk, cli.note) : (await loadAccount(desk, account)).config.id,
  );
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--account <id>", "the account that the agent may trade (default: the only one, or a new paper account)")
    .option("--url <address>", "a remote server, reached with the key in COUNTERSIGN_KEY")
    .option("--name <name>", 'without a key, record the agent as "local NAME" (default: agent)')
    .option("--port <number>", "where to host a server if none is running (default: 4400, or a free port)", parsePort)
    .action(async (options: McpOptions) => {
      await runBridge(cli.hosting(), { ...options, path: "/mcp", account: await accountFor(cli, options), env: cli.env });
    });
}
