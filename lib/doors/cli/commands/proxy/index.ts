import type { Command } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";
import { parsePort } from "@/lib/doors/cli/common/options";
import { runBridge } from "@/lib/doors/mcp/stdio/bridge";
import { proxyAccountId } from "./account";
import type { InitOptions } from "./init";

const ACCOUNT = ["--account <id>", "the account (default: the only one at Alpaca)"] as const;
const URL_OPTION = ["--url <address>", "a remote server, reached with the key in COUNTERSIGN_KEY"] as const;

export interface ProxyOptions {
  account?: string;
  url?: string;
}

async function run(cli: Cli, options: ProxyOptions & { name?: string; port?: number }): Promise<void> {
  const account = await proxyAccountId(cli, options);
  await runBridge(cli.hosting(), { ...options, path: `/mcp/proxy/${account}`, env: cli.env });
}

export function define(proxy: Command, cli: Cli): void {
  proxy
    .command("run", { isDefault: true })
    .description("serve the tools on standard input and output (the default)")
    .allowExcessArguments(false)
    .option(...ACCOUNT)
    .option(...URL_OPTION)
    .option("--name <name>", 'without a key, record the agent as "local NAME" (default: agent)')
    .option("--port <number>", "where to host a server if none is running (default: 4400, or a free port)", parsePort)
    .action((options: ProxyOptions) => run(cli, options));
  proxy
    .command("init")
    .description("open an Alpaca account under the starter mandate, and print the agent's config")
    .requiredOption("--account-id <number>", "Alpaca's account number, which the keys must belong to")
    .requiredOption("--symbols <list>", "what the agent may enter, with commas between")
    .option("--account <id>", "its name here", "alpaca")
    .option("--env-file <file>", "a file with ALPACA_API_KEY and ALPACA_SECRET_KEY (default: the environment)")
    .option("--live", "trade real money")
    .option("--max-order-notional <amount>", "the largest entry (default: 1000)")
    .option("--max-position-notional <amount>", "the largest position (default: 5000)")
    .option("--max-daily-loss <amount>", "the loss that stops entries for the day (default: 200)")
    .option("--max-drawdown <amount>", "the fall from the peak that stops entries (default: 1000)")
    .option("--approval-notional <amount>", "from this size, an entry waits for a person (default: 500)")
    .option("--no-require-stop", "allow entries without a stop")
    .action(async (options: InitOptions) => (await import("./init")).init(cli, options));
  proxy
    .command("doctor")
    .description("check the keys, the broker and Alpaca's MCP server; it places nothing")
    .option(...ACCOUNT)
    .action(async (options: ProxyOptions) => (await import("./doctor")).doctor(cli, options));
  proxy
    .command("config")
    .description("print the config for Claude Desktop and the line for Claude Code")
    .option(...ACCOUNT)
    .option(...URL_OPTION)
    .action(async (options: ProxyOptions) => (await import("./config")).config(cli, options));
  proxy
    .command("status")
    .description("show the limits, any halt, the waiting orders and the last decision")
    .option(...ACCOUNT)
    .action(async (options: ProxyOptions) => (await import("./status")).status(cli, options));
}
