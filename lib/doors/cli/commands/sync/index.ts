import { type Command, Option } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";
import { helpOf } from "@/lib/doors/cli/common/flags";
import { VENUES } from "@/lib/venues";
import { usageOf } from "@/lib/venues/common/settings";
import type { FolderOptions } from "./folder";

export function register(program: Command, cli: Cli): void {
  const sync = program.command("sync").description("fetch a trading history from its venue, with read-only calls");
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
      await (await import("./venue")).syncVenue(cli, name, definition, flags);
    });
  }

  from("metatrader <folder>", "the MetaTrader 5 reports that are saved in a folder")
    .alias("mt5")
    .option("--timezone <zone>", "of the broker's server, such as Europe/Athens")
    .option("--currency <code>", "of the account, if a report does not state it")
    .option("--date-order <order>", "dmy or mdy, for a report that was saved again with other dates")
    .option("--decimal-mark <mark>", '"." or ",", for a report whose numbers do not show it')
    .addOption(new Option("--watch", "go on importing reports as they are saved, until interrupted").conflicts("dryRun"))
    .action(async (folder: string, options: FolderOptions) => (await import("./folder")).syncFolder(cli, folder, options));
}
