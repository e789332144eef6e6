import { type Command, Option } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";
import type { FolderOptions } from "./folder";
import type { VenueOptions } from "./venue";

const KEYS = (venue: string): string => `holds ${venue}_API_KEY and ${venue}_SECRET_KEY (default: the environment)`;

export function register(program: Command, cli: Cli): void {
  const sync = program.command("sync").description("fetch a trading history from its venue, with read-only calls");
  const from = (usage: string, description: string): Command =>
    sync
      .command(usage)
      .description(description)
      .option("--account <id>", "the account that takes the fills (default: the venue's name)")
      .option("--dry-run", "say what would be added, and store nothing");
  const fromVenue = (usage: string, description: string): Command =>
    from(usage, description).option("--full", "read from the beginning, not from where the last sync ended");

  fromVenue("hyperliquid [address]", "an address's fills; no key is needed")
    .option("--address <address>", "the same as the argument")
    .action(async (address: string | undefined, options: VenueOptions) =>
      (await import("./venue")).syncHyperliquid(cli, { ...options, address: address ?? options.address }),
    );

  fromVenue("alpaca", "an Alpaca account's fills, fees and splits")
    .option("--env-file <file>", KEYS("ALPACA"))
    .option("--live", "the keys are a live account's")
    .action(async (options: VenueOptions) => (await import("./venue")).syncAlpaca(cli, options));

  fromVenue("binance", "a Binance account's spot trades")
    .option("--symbols <pairs>", "such as BTCUSDT,ETHUSDT (default: those synced before)")
    .option("--env-file <file>", KEYS("BINANCE"))
    .action(async (options: VenueOptions) => (await import("./venue")).syncBinance(cli, options));

  from("metatrader <folder>", "the MetaTrader 5 reports that are saved in a folder")
    .alias("mt5")
    .option("--timezone <zone>", "of the broker's server, such as Europe/Athens")
    .option("--currency <code>", "of the account, if a report does not state it")
    .option("--date-order <order>", "dmy or mdy, for a report that was saved again with other dates")
    .option("--decimal-mark <mark>", '"." or ",", for a report whose numbers do not show it')
    .addOption(new Option("--watch", "go on importing reports as they are saved, until interrupted").conflicts("dryRun"))
    .action(async (folder: string, options: FolderOptions) => (await import("./folder")).syncFolder(cli, folder, options));
}
