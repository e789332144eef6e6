import type { Command } from "commander";
import { z } from "zod";
import { ensureDataDir } from "@/db/location";
import { parseInput } from "@/lib/core/errors";
import { virtualClock } from "@/lib/core/time";
import { fillDemo } from "@/lib/features/demo/fill";
import { openDesk } from "@/lib/features/desk";
import type { Cli } from "../common/context";

const MAX_DECISIONS = 1_000_000;
const MAX_SEED = 2 ** 32 - 1;

function wholeNumber(spelling: string, least: number, most: number, option: string): number {
  const fits = (digits: string): boolean => /^\d+$/.test(digits) && Number(digits) >= least && Number(digits) <= most;
  return Number(parseInput(z.string().refine(fits, `expected a whole number from ${least} to ${most}`), spelling, option));
}

async function demo(cli: Cli, options: { decisions: string; seed: string }): Promise<void> {
  const decisions = wholeNumber(options.decisions, 1, MAX_DECISIONS, "--decisions");
  const seed = wholeNumber(options.seed, 0, MAX_SEED, "--seed");

  const config = cli.config();
  ensureDataDir(config);
  const clock = virtualClock(Date.now());
  const desk = await openDesk({
    location: config.databaseLocation,
    authToken: config.authToken,
    clock,
    publicUrl: () => config.publicUrl,
  });
  try {
    await fillDemo(desk, clock, { decisions, seed });
    const accounts = await desk.store.accountIds();
    cli.report({
      json: { decisions, accounts },
      text: `Simulated decisions made: ${decisions}, in the accounts ${accounts.join(", ")}.\nRun "countersign serve" on the same data directory to read them.`,
    });
  } finally {
    await desk.close();
  }
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--decisions <count>", "how many decisions to make", "400")
    .option("--seed <number>", "the same seed gives the same trades and verdicts", "1")
    .action((options: { decisions: string; seed: string }) => demo(cli, options));
}
