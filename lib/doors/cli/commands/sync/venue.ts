import { setTimeout } from "node:timers/promises";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { newAccountIdSchema } from "@/lib/core/names";
import type { Cli } from "@/lib/doors/cli/common/context";
import { parseFlags } from "@/lib/doors/cli/common/flags";
import { type SyncRequest, syncHistory } from "@/lib/features/history/sync/sync-history";
import type { SyncDefinition } from "@/lib/venues/common/definition";
import type { SyncContext } from "@/lib/venues/common/history-source";
import { settingsSchema } from "@/lib/venues/common/setting-schemas";
import { describeImport } from "./describe";
import { interruptible } from "./interrupt";

export async function syncVenue(cli: Cli, venue: string, definition: SyncDefinition, flags: SyncRequest): Promise<void> {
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
