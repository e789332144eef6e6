import { z } from "zod";
import { COMMAND_LINE } from "@/lib/core/actor";
import { dec, nonNegativeDecimal } from "@/lib/core/decimal";
import { parseInput, refusal } from "@/lib/core/errors";
import { EVIDENCE_LEVELS, labelSchema } from "@/lib/core/names";
import { openAlpacaAccount } from "@/lib/gate/accounts/open-alpaca-account";
import { openFeedAccount } from "@/lib/gate/accounts/open-feed-account";
import { openPaperAccount } from "@/lib/gate/accounts/open-paper-account";
import type { AddOptions, Opener, VenueFlag } from "./options";

const feeBpsSchema = nonNegativeDecimal.refine((bps) => dec(bps).lt(10_000), "must be below 10000");
const currencySchema = z.string().regex(/^[A-Z][A-Z0-9]{1,9}$/, "expected a code such as USD");

const spelt = (flag: string): string => `--${flag.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

function required(options: AddOptions, flag: "cash" | "accountId"): string {
  const value = options[flag];
  if (value === undefined) throw refusal("invalid_input", `${spelt(flag)} is required with --venue ${options.venue}.`);
  return value;
}

const moneyTerms = ({ feeBps = "0", currency = "USD" }: AddOptions): { feeBps: string; currency: string } => ({
  feeBps: parseInput(feeBpsSchema, feeBps, "--fee-bps"),
  currency: parseInput(currencySchema, currency.toUpperCase(), "--currency"),
});

const paper: Opener = {
  flags: ["cash", "feeBps", "currency"],
  prepare(id, options, mandate) {
    const account = {
      id,
      mandate,
      cash: parseInput(nonNegativeDecimal, required(options, "cash"), "--cash"),
      ...moneyTerms(options),
    };
    return async (desk) => {
      await openPaperAccount(desk.gate, desk.paper, COMMAND_LINE, account);
      return { text: `Opened the paper account ${id} with ${account.cash} ${account.currency}.` };
    };
  },
};

const alpaca: Opener = {
  flags: ["accountId", "envFile", "live"],
  prepare(id, options, mandate) {
    const broker = { accountId: required(options, "accountId"), live: options.live === true, envFile: options.envFile };
    return async ({ gate }) => {
      const { warnings } = await openAlpacaAccount(gate, COMMAND_LINE, { id, mandate, broker });
      const kind = broker.live ? "LIVE account, which trades real money" : "paper account";
      return { text: `Opened ${id} on ${broker.accountId}, an Alpaca ${kind}.`, warnings };
    };
  },
};

const feed: Opener = {
  flags: ["evidence", "name", "feeBps", "currency"],
  prepare(id, options, mandate) {
    const evidence = parseInput(z.enum(EVIDENCE_LEVELS), options.evidence ?? "paper", "--evidence");
    const account = {
      id,
      mandate,
      evidence,
      venue: parseInput(labelSchema.optional(), options.name, "--name"),
      ...moneyTerms(options),
    };
    return async ({ gate }) => {
      await openFeedAccount(gate, COMMAND_LINE, account);
      return {
        text: `Opened the ${evidence} account ${id}. Its feed needs a key: countersign key add --role feed --account ${id}`,
      };
    };
  },
};

const OPENERS: Record<string, Opener> = { paper, alpaca, feed };

/** A flag of another venue is refused: ignoring `--live` or `--cash` would open something other than what was meant. */
export function openerFor(options: AddOptions): Opener {
  const opener = OPENERS[options.venue];
  if (!opener) throw refusal("invalid_input", `--venue: expected one of ${Object.keys(OPENERS).join(", ")}`);
  const allFlags: VenueFlag[] = Object.values(OPENERS).flatMap(({ flags }) => flags);
  const stray = allFlags.find((flag) => options[flag] !== undefined && !opener.flags.includes(flag));
  if (stray) throw refusal("invalid_input", `${spelt(stray)} does not apply to --venue ${options.venue}.`);
  return opener;
}
