import { type Command, Option } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { dec, rounded } from "@/lib/core/decimal";
import { parseInput } from "@/lib/core/errors";
import { accountIdSchema } from "@/lib/core/names";
import { groupBy } from "@/lib/core/records";
import type { AccountState } from "@/lib/core/state/account-state";
import { haltOf } from "@/lib/core/state/stops-on-entries";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { TRADING_VENUES } from "@/lib/venues";
import { usageOf } from "@/lib/venues/common/settings";
import type { Cli } from "../common/context";
import { readMandateFile } from "../common/files";
import { helpOf, parseVenueFlags } from "../common/flags";
import { loadAccount } from "../common/load-account";
import { table } from "../common/terminal";

function summaryOf(state: AccountState) {
  const { config, venueCheck, ledger, risk, mandate, openedAt } = state;
  const { id, venue, evidence, currency, leverage, broker } = config;
  const halt = haltOf(state);
  return {
    id,
    venue,
    evidence,
    currency,
    /** As last reconciled, plus the fills since; null before the first read of the venue. */
    cash: openedAt ? ledger.cash : null,
    ...(leverage !== undefined && { leverage, equity: risk?.equity ?? null }),
    mandateVersion: mandate.version,
    halt: halt?.level ?? null,
    ...(halt?.group !== undefined && { haltedByGroup: halt.group }),
    ...(broker && { venueCheck: venueCheck ? (venueCheck.passed ? "passed" : "failed") : "never" }),
  };
}

async function add(cli: Cli, id: string, { venue, mandate: file, ...flags }: { venue: string; mandate: string }): Promise<void> {
  parseInput(accountIdSchema, id, "account");
  const request = { ...parseVenueFlags(venue, flags), id, mandate: await readMandateFile(file), allowLive: true };
  const { message, warnings, state } = await cli.withDesk(async (desk) => ({
    ...(await openAccount(desk, COMMAND_LINE, request)),
    state: await loadAccount(desk, id),
  }));
  for (const warning of warnings) cli.note(`warning: ${warning}`);
  cli.report({ json: summaryOf(state), text: message });
}

/** Venues may share a flag. Its help names those that take it, apart wherever its meaning or its default differs. */
function venueOptions(): Option[] {
  const uses = TRADING_VENUES.flatMap(({ name, settings }) =>
    Object.entries(settings).map(([key, setting]) => ({ name, key, usage: usageOf(key, setting), help: helpOf(setting) })),
  );
  return [...groupBy(uses, ({ key }) => key)].map(([key, ofFlag]) => {
    const helps = [...groupBy(ofFlag, ({ help }) => help)].map(
      ([help, alike]) => `${alike.map(({ name }) => name).join(", ")}: ${help}`,
    );
    return new Option(ofFlag[0]?.usage ?? key, helps.join("; "));
  });
}

/** A margin account's cash is a bookkeeping figure, which may be negative. */
function describeFunds({
  cash,
  currency,
  leverage,
  equity,
}: Pick<ReturnType<typeof summaryOf>, "cash" | "currency" | "leverage" | "equity">): string {
  if (leverage !== undefined) return equity ? `${rounded(dec(equity))} ${currency} of equity, on margin` : "not read yet";
  return cash === null ? "not read yet" : `${cash} ${currency}`;
}

async function list(cli: Cli): Promise<void> {
  const accounts = await cli.withDesk(async (desk) => {
    const ids = await desk.store.accountIds();
    return Promise.all(ids.map(async (id) => summaryOf(await loadAccount(desk, id))));
  });
  const hasBroker = accounts.some(({ venueCheck }) => venueCheck);
  const rows = accounts.map(({ id, venue, evidence, mandateVersion, halt, haltedByGroup, venueCheck = "", ...figures }) => [
    id,
    venue,
    evidence,
    describeFunds(figures),
    `v${mandateVersion}`,
    haltedByGroup ? `${halt} (group ${haltedByGroup})` : (halt ?? "no"),
    ...(hasBroker ? [venueCheck] : []),
  ]);
  const header = ["Account", "Venue", "Evidence", "Cash", "Mandate", "Halted", ...(hasBroker ? ["Venue check"] : [])];
  cli.report({
    json: { accounts },
    text: rows.length > 0 ? table(header, rows) : 'No accounts yet. "countersign account add" opens one.',
  });
}

export function define(account: Command, cli: Cli): void {
  const venues = TRADING_VENUES.map(({ name }) => name);
  const adding = account
    .command("add <id>")
    .description("open an account under a mandate")
    .addOption(new Option("--venue <venue>", "where its orders go").choices(venues).makeOptionMandatory())
    .requiredOption("--mandate <file>", "a YAML or JSON mandate")
    .action((id: string, options) => add(cli, id, options));
  for (const option of venueOptions()) adding.addOption(option);
  account
    .command("list")
    .description("list the accounts")
    .action(() => list(cli));
}
