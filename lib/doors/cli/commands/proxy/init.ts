import { COMMAND_LINE } from "@/lib/core/actor";
import { positiveDecimal } from "@/lib/core/decimal";
import { parseInput } from "@/lib/core/errors";
import { readMandate, starterMandate } from "@/lib/core/mandate/file";
import { symbolSchema } from "@/lib/core/names";
import type { Mandate } from "@/lib/core/rules";
import type { Cli } from "@/lib/doors/cli/common/context";
import { parseVenueFlags } from "@/lib/doors/cli/common/flags";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { flagOf } from "@/lib/venues/common/settings";
import { configFor, describeConfig } from "./config";

const LIMITS = ["maxOrderNotional", "maxPositionNotional", "maxDailyLoss", "maxDrawdown", "approvalNotional"] as const;

export interface InitOptions extends Partial<Record<(typeof LIMITS)[number], string>> {
  account: string;
  accountId: string;
  symbols: string;
  envFile?: string;
  live?: boolean;
  requireStop: boolean;
}

function mandateFrom(options: InitOptions): Mandate {
  const symbols = options.symbols.split(",").map((symbol) => parseInput(symbolSchema, symbol.trim().toUpperCase(), "--symbols"));
  const mandate = { ...readMandate(starterMandate(symbols), "the starter mandate"), requireStop: options.requireStop };
  for (const key of LIMITS) {
    if (options[key] !== undefined) mandate[key] = parseInput(positiveDecimal, options[key], flagOf(key));
  }
  return mandate;
}

export async function init(cli: Cli, options: InitOptions): Promise<void> {
  const { account: id, accountId, envFile, live = false } = options;
  const terms = parseVenueFlags("alpaca", { accountId, live, envFile });
  const request = { ...terms, id, mandate: mandateFrom(options), allowLive: true };
  const { warnings } = await cli.withDesk((desk) => openAccount(desk, COMMAND_LINE, request));
  if (!envFile) warnings.push('Without --env-file, keep "countersign serve" running with the keys in its environment.');
  for (const warning of warnings) cli.note(`warning: ${warning}`);
  const client = configFor(cli, id);
  cli.report({
    json: { account: id, mandate: request.mandate, warnings, ...JSON.parse(client.desktopJson) },
    text: `Opened ${id} over Alpaca's ${live ? "LIVE" : "paper"} account ${accountId}.

${describeConfig(client)}

Next, "countersign proxy doctor" checks the set-up, and "countersign proxy status" shows the limits.`,
  });
}
