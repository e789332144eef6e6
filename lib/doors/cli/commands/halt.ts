import { type Command, Option } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { HALT_LEVELS, type HaltLevel } from "@/lib/core/world/world";
import { halt } from "@/lib/gate/operate/halt";
import type { Cli } from "../common/context";
import { parseNote } from "../common/options";

export function define(command: Command, cli: Cli): void {
  command
    .addOption(
      new Option("--level <level>", "pause stops entries; full also ends held orders and cancels open entries")
        .choices(HALT_LEVELS)
        .default("pause"),
    )
    .option("--note <text>", "why, for the record")
    .action(async (account: string | undefined, options: { level: HaltLevel; note?: string }) => {
      const request = { account, level: options.level, note: parseNote(options.note) };
      const { accounts } = await cli.withDesk(({ gate }) => halt(gate, COMMAND_LINE, request));
      cli.report({
        json: { accounts, level: options.level },
        text: `Halted (${options.level}): ${accounts.join(", ") || "no account"}.`,
      });
    });
}
