import { setTimeout } from "node:timers/promises";
import { type Command, Option } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { newAccountIdSchema } from "@/lib/core/names";
import type { Cli } from "@/lib/doors/cli/common/context";
import { helpOf, parseFlags } from "@/lib/doors/cli/common/flags";
import { interruptible } from "@/lib/doors/cli/common/interrupt";
import { type SyncRequest, syncHistory } from "@/lib/features/history/sync/sync-history";
import { VENUES } from "@/lib/venues";
import type { SyncContext, SyncDefinition } from "@/lib/venues/common/definition";
import { settingsSchema } from "@/lib/venues/common/setting-schemas";
import { usageOf } from "@/lib/venues/common/settings";
import { describeImport } from "./describe";
import type { FolderOptions } from "./folder";

async function syncVenue(cli: Cli, venue: string, definition: SyncDefinition, flags: SyncRequest): Promise<void> {
  const { account = venue, dryRun, full, ...settings } = flags;
  parseInput(newAccountIdSchema, account, "--account");
  const options = parseFlags(settingsSchema(definition.settings), settings);
  const result = await cli.withDesk(({ gate }) =>
    interruptible(async (signal) => {
      const sleep = (ms: number): Promise<void> => setTimeout(ms, undefined, { signal });
      const context: SyncContext = { env: cli.env, clock: gate.clock, sleep, signal, onProgress: cli.note };
      const config = (await gate.store.load(account))?.config;
      const source = await definition.open(context, options, config?.adapter === venue ? config.broker : undefined);
      return syncHistory(gate, COMMAND_LINE, source, context, { account, dryRun, full });
    }),
  );
  const unfinished = result.stopped ? `\n\nThe sync is not finished. ${result.stopped} Run it again to go on.` : "";
  cli.report({ json: result, text: describeImport(result, dryRun) + unfinished, failed: result.stopped !== null });
}

export function define(sync: Command, cli: Cli): void {
  const from = (usage: string, description: string): Command =>
    sync
      .command(usage)
      .description(description)
      .option("--account <id>", "the account that takes the fills (default: the venue's name)")
      .option("--dry-run", "say what would be added, and store nothing");

  for (const { name, sync: definition } of VENUES) {
    if (!definition) continue;
    const { summary, settings, argument } = definition;
    const command = from(argument ? `${name} [${argument}]` : name, summary);
    command.option("--full", "read from the beginning, not from where the last sync ended");
    for (const [key, setting] of Object.entries(settings)) command.option(usageOf(key, setting), helpOf(setting));
    command.action(async () => {
      const [given] = command.args;
      const flags = { ...command.opts(), ...(argument && given !== undefined && { [argument]: given }) };
      await syncVenue(cli, name, definition, flags);
    });
  }

  from("metatrader <folder>", "the MetaTrader 5 reports that are saved in a folder")
    .alias("mt5")
    .option("--timezone <zone>", "of the broker's server, such as Europe/Athens")
    .option("--currency <code>", "of the account, if a report does not state it")
    .option("--date-order <order>", "dmy or mdy, for a report that was saved again with other dates")
    .option("--decimal-mark <mark>", '"." or ",", for a report whose numbers do not show it')
    .addOption(new Option("--watch", "go on importing reports as they are saved, until interrupted").conflicts("dryRun"))
    // Loaded on demand, since only it needs the readers of HTML and spreadsheets.
    .action(async (folder: string, options: FolderOptions) => (await import("./folder")).syncFolder(cli, folder, options));
}
