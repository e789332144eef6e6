import { type Command, Option } from "commander";
import type { AccountState } from "@/lib/core/account/state";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import type { Cli } from "../context";
import { loadAccount } from "../load-account";
import { readMandateFile } from "../read-mandate-file";
import { table } from "../terminal";

interface AddOptions {
  cash: string;
  mandate: string;
  feeBps: string;
  currency: string;
}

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
  const [{ z }, { dec, nonNegativeDecimal }, { accountIdSchema }, { openPaperAccount }] = await Promise.all([
    import("zod"),
    import("@/lib/core/decimal"),
    import("@/lib/core/names"),
    import("@/lib/gate/open-paper-account"),
  ]);
  const feeBps = nonNegativeDecimal.refine((bps) => dec(bps).lt(10_000), "must be below 10000");
  const currency = z.string().regex(/^[A-Z][A-Z0-9]{1,9}$/, "expected a code such as USD");
  const account = {
    id: parseInput(accountIdSchema, id, "account"),
    cash: parseInput(nonNegativeDecimal, options.cash, "--cash"),
    feeBps: parseInput(feeBps, options.feeBps, "--fee-bps"),
    currency: parseInput(currency, options.currency.toUpperCase(), "--currency"),
    mandate: await readMandateFile(options.mandate),
  };
  const state = await cli.withDesk(async (desk) => {
    await openPaperAccount(desk.gate, desk.paper, COMMAND_LINE, account);
    return loadAccount(desk, id);
  });
  cli.report({ json: summaryOf(state), text: `Opened the paper account ${id} with ${account.cash} ${account.currency}.` });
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
    .addOption(new Option("--venue <venue>", "where its orders go").choices(["paper"]).makeOptionMandatory())
    .requiredOption("--cash <amount>", "the starting cash")
    .requiredOption("--mandate <file>", "a YAML or JSON mandate")
    .option("--fee-bps <number>", "the fee on each fill, in basis points", "0")
    .option("--currency <code>", "the currency of its cash and limits", "USD")
    .action((id: string, options: AddOptions) => add(cli, id, options));
  account
    .command("list")
    .description("list the accounts")
    .action(() => list(cli));
}
