import { type Command, Option } from "commander";
import { parseInput } from "@/lib/core/errors";
import type { AccountState } from "@/lib/core/state/account-state";
import type { Cli } from "../common/context";
import { loadAccount } from "../common/load-account";
import { readMandateFile } from "../common/read-mandate-file";
import { table } from "../common/terminal";
import type { AddOptions } from "./account-add/options";

interface AccountSummary {
  id: string;
  venue: string;
  evidence: string;
  currency: string;
  /** As last reconciled, plus the fills since; null before the first read of the venue. */
  cash: string | null;
  mandateVersion: number;
  halt: string | null;
}

function summaryOf({ config, ledger, mandate, halt, openedAt }: AccountState): AccountSummary {
  const { id, venue, evidence, currency } = config;
  return {
    id,
    venue,
    evidence,
    currency,
    cash: openedAt ? ledger.cash : null,
    mandateVersion: mandate.version,
    halt: halt?.level ?? null,
  };
}

async function add(cli: Cli, id: string, options: AddOptions): Promise<void> {
  const [{ accountIdSchema }, { openerFor }] = await Promise.all([import("@/lib/core/names"), import("./account-add/openers")]);
  const open = openerFor(options).prepare(
    parseInput(accountIdSchema, id, "account"),
    options,
    await readMandateFile(options.mandate),
  );
  const { text, warnings, state } = await cli.withDesk(async (desk) => ({
    ...(await open(desk)),
    state: await loadAccount(desk, id),
  }));
  for (const warning of warnings ?? []) cli.note(`warning: ${warning}`);
  cli.report({ json: summaryOf(state), text });
}

async function list(cli: Cli): Promise<void> {
  const accounts = await cli.withDesk(async (desk) => {
    const ids = await desk.store.accountIds();
    return Promise.all(ids.map(async (id) => summaryOf(await loadAccount(desk, id))));
  });
  const rows = accounts.map(({ id, venue, evidence, cash, currency, mandateVersion, halt }) => [
    id,
    venue,
    evidence,
    cash === null ? "not read yet" : `${cash} ${currency}`,
    `v${mandateVersion}`,
    halt ?? "no",
  ]);
  const header = ["Account", "Venue", "Evidence", "Cash", "Mandate", "Halted"];
  cli.report({
    json: { accounts },
    text: rows.length > 0 ? table(header, rows) : 'No accounts yet. "countersign account add" opens one.',
  });
}

export function register(program: Command, cli: Cli): void {
  const account = program.command("account").description("open and list accounts");
  account
    .command("add <id>")
    .description("open an account under a mandate")
    .addOption(new Option("--venue <venue>", "where its orders go").choices(["paper", "alpaca", "feed"]).makeOptionMandatory())
    .requiredOption("--mandate <file>", "a YAML or JSON mandate")
    .option("--cash <amount>", "paper: the starting cash")
    .option("--fee-bps <number>", "paper, feed: the fee on each fill, in basis points (default: 0)")
    .option("--currency <code>", "paper, feed: the currency of its cash and limits (default: USD)")
    .option("--account-id <id>", "alpaca: the account number or id that the keys must belong to")
    .option("--env-file <file>", "alpaca: holds ALPACA_API_KEY and ALPACA_SECRET_KEY (default: the environment)")
    .option("--live", "alpaca: trade real money")
    .option("--evidence <level>", "feed: simulation, replay, paper, shadow or live (default: paper)")
    .option("--name <name>", "feed: the venue's name, as shown")
    .action((id: string, options: AddOptions) => add(cli, id, options));
  account
    .command("list")
    .description("list the accounts")
    .action(() => list(cli));
}
