import type { Command } from "commander";
import type { Cli } from "../common/context";

interface CommandFile {
  /** Gives the command its options, and its action or sub-commands. */
  define(command: Command, cli: Cli): void;
}

/** Every command as `--help` lists it, so that the list loads none of their files. */
const COMMANDS: [usage: string, description: string, load: () => Promise<CommandFile>][] = [
  ["serve [options]", "run the HTTP API and the console", () => import("./serve")],
  ["mcp [options]", "offer the gate to an agent as MCP tools, on standard input and output", () => import("./mcp")],
  ["proxy", "stand in for Alpaca's MCP server, with the mandate as a brake", () => import("./proxy")],
  ["account", "open and list accounts", () => import("./account")],
  ["venue", "check that a broker or exchange behaves as the gate assumes", () => import("./venue")],
  ["mandate", "write, change and show an account's limits", () => import("./mandate")],
  ["group", "add, change and list groups of accounts that share limits", () => import("./group")],
  ["key", "make, list and revoke API keys", () => import("./key")],
  ["user", "add and list the console's users, and reset a lost password", () => import("./user")],
  ["paper", "set quotes at the paper venue, and read its books", () => import("./paper")],
  ["approve [options] <decision>", "check a held order again, and send it if it still passes", () => import("./approve")],
  ["decline [options] <decision>", "reject a held order", () => import("./approve")],
  [
    "halt [options] [account]",
    "stop entries, or close every position too, in an account, a group or all",
    () => import("./halt"),
  ],
  [
    "resume [options] [account]",
    "lift a halt or a drawdown latch in an account, a group or all accounts",
    () => import("./resume"),
  ],
  ["accept <account>", "adopt the venue's figures where they differ from the gate's", () => import("./accept")],
  [
    "mark-transfer [options] <account>",
    "say that the account's unexplained falls of cash were withdrawals",
    () => import("./mark-transfer"),
  ],
  ["resolve [options] <decision>", "record that an order of unknown outcome was not placed", () => import("./resolve")],
  [
    "call <operation> [json]",
    "run an operation that has no command of its own, such as listDecisions, and print its result as JSON",
    () => import("./call"),
  ],
  ["fixtures", "check the gate against scenario files", () => import("./fixtures")],
  ["eval [options] [file]", "measure memory retrieval, eligibility and use beside two baselines", () => import("./eval")],
  [
    "summary [options] [account]",
    "report a day or week of an account or group: result, limits, verdicts and halts",
    () => import("./summary"),
  ],
  ["report [options] [account]", "show where an account's closed trades lost money", () => import("./report")],
  [
    "reflect [options] [account]",
    "review a day, week or month: drift in behaviour, decay of strategies, and mistakes",
    () => import("./reflect"),
  ],
  ["import [options] <file>", "add a broker's export or a trading journal to an account's history", () => import("./import")],
  ["sync", "fetch a trading history from its venue, with read-only calls", () => import("./sync")],
  ["replay [options] <file>", "show what a mandate would have done to a trading history", () => import("./replay")],
  [
    "validate [options] [file]",
    "test returns, a QuantConnect result or an account's trades against luck",
    () => import("./validate"),
  ],
  ["research", "backtest and evolve strategies, and replay bars to a model", () => import("./research")],
  ["demo [options]", "fill an empty data directory with simulated accounts and their decisions", () => import("./demo")],
  ["audit", "sign, export and verify the record", () => import("./audit")],
  ["doctor [options]", "verify the log, and compare every view with one rebuilt from it", () => import("./doctor")],
  ["backup <file>", "copy the database to a new file, also while the server runs", () => import("./backup")],
  [
    "restore <file>",
    "replace the database with a backup; each account stays paused until it has reconciled and is resumed",
    () => import("./restore"),
  ],
];

/** Lists every command, and loads and defines those that `isWanted` picks by name. */
export async function addCommands(program: Command, cli: Cli, isWanted: (name: string) => boolean): Promise<void> {
  for (const [usage, description, load] of COMMANDS) {
    const [name = ""] = usage.split(" ");
    // Commander writes "[options]" itself for a command that has been given some.
    if (isWanted(name)) (await load()).define(program.command(usage.replace(" [options]", "")).description(description), cli);
    else program.command(usage).description(description);
  }
}
