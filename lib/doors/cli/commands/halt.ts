import { type Command, Option } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { HALT_LEVELS, type HaltLevel } from "@/lib/core/world/world";
import type { Cli } from "../common/context";
import { parseNote } from "../common/options";

const listed = (accounts: readonly string[]): string => accounts.join(", ") || "no account";

export function register(program: Command, cli: Cli): void {
  program
    .command("halt [account]")
    .description("stop entries in one account, or in all")
    .addOption(
      new Option("--level <level>", "pause stops entries; full also ends held orders and cancels open entries")
        .choices(HALT_LEVELS)
        .default("pause"),
    )
    .option("--note <text>", "why, for the record")
    .action(async (account: string | undefined, options: { level: HaltLevel; note?: string }) => {
      const { halt } = await import("@/lib/gate/operate/halt");
      const request = { account, level: options.level, note: await parseNote(options.note) };
      const { accounts } = await cli.withDesk(({ gate }) => halt(gate, COMMAND_LINE, request));
      cli.report({ json: { accounts, level: options.level }, text: `Halted (${options.level}): ${listed(accounts)}.` });
    });

  program
    .command("resume [account]")
    .description("lift a halt or a drawdown latch in one account, or in all")
    .option("--note <text>", "why, for the record")
    .action(async (account: string | undefined, options: { note?: string }) => {
      const { resume } = await import("@/lib/gate/operate/halt");
      const request = { account, note: await parseNote(options.note) };
      const { accounts } = await cli.withDesk(({ gate }) => resume(gate, COMMAND_LINE, request));
      cli.report({ json: { accounts }, text: `Resumed: ${listed(accounts)}.` });
    });
}
