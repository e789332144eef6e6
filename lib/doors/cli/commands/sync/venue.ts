import { setTimeout } from "node:timers/promises";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { newAccountIdSchema } from "@/lib/core/names";
import type { Cli } from "@/lib/doors/cli/common/context";
import { type SyncRequest, syncHistory } from "@/lib/features/history/sync/sync-history";
import type { Gate } from "@/lib/gate/gate";
import { alpacaSource } from "@/lib/venues/alpaca/sync";
import { binanceSource } from "@/lib/venues/binance/sync";
import type { Source, SyncContext } from "@/lib/venues/common/history-source";
import { hyperliquidSource } from "@/lib/venues/hyperliquid/sync";
import { describeImport } from "./describe";
import { interruptible } from "./interrupt";

export interface VenueOptions extends SyncRequest {
  address?: string;
  envFile?: string;
  live?: boolean;
  symbols?: string;
}

async function run<Item, Cursor>(
  cli: Cli,
  options: VenueOptions,
  open: (context: SyncContext, gate: Gate) => Promise<Source<Item, Cursor>>,
): Promise<void> {
  parseInput(newAccountIdSchema.optional(), options.account, "--account");
  const result = await cli.withDesk(({ gate }) =>
    interruptible(async (signal) => {
      const sleep = (ms: number): Promise<void> => setTimeout(ms, undefined, { signal });
      const context: SyncContext = { env: cli.env, clock: gate.clock, sleep, signal, onProgress: cli.note };
      return syncHistory(gate, COMMAND_LINE, await open(context, gate), context, options);
    }),
  );
  const unfinished = result.stopped ? `\n\nThe sync is not finished. ${result.stopped} Run it again to go on.` : "";
  cli.report({ json: result, text: describeImport(result, options.dryRun) + unfinished, failed: result.stopped !== null });
}

export async function syncHyperliquid(cli: Cli, options: VenueOptions): Promise<void> {
  const { address } = options;
  if (!address) throw refusal("invalid_input", "Give the account's address: countersign sync hyperliquid 0x…");
  return run(cli, options, async (context) => hyperliquidSource(context, { address }));
}

export const syncBinance = (cli: Cli, options: VenueOptions): Promise<void> =>
  run(cli, options, (context) =>
    binanceSource(context, { symbols: options.symbols?.split(",").filter(Boolean) ?? [], envFile: options.envFile }),
  );

/** An account that trades through the gate already knows its keys. */
export const syncAlpaca = (cli: Cli, options: VenueOptions): Promise<void> =>
  run(cli, options, async (context, gate) => {
    const broker = (await gate.store.load(options.account ?? "alpaca"))?.config.broker;
    const live = options.live ?? broker?.live ?? false;
    return alpacaSource(context, { live, envFile: options.envFile ?? broker?.envFile, accountId: broker?.accountId });
  });
