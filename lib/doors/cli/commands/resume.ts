import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { resume } from "@/lib/gate/operate/halt";
import type { Cli } from "../common/context";
import { parseNote } from "../common/options";

export function define(command: Command, cli: Cli): void {
  command
    .option("--note <text>", "why, for the record")
    .action(async (account: string | undefined, options: { note?: string }) => {
      const request = { account, note: parseNote(options.note) };
      const { accounts } = await cli.withDesk(({ gate }) => resume(gate, COMMAND_LINE, request));
      cli.report({ json: { accounts }, text: `Resumed: ${accounts.join(", ") || "no account"}.` });
    });
}
