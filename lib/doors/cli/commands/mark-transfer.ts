import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { markTransfer, markTransferSchema } from "@/lib/gate/operate/mark-transfer";
import type { Cli } from "../common/context";

export function define(command: Command, cli: Cli): void {
  command
    .option("--amount <amount>", "mark them only if they come to exactly this")
    .option("--note <text>", "why, for the record")
    .action(async (account: string, options: { amount?: string; note?: string }) => {
      const request = parseInput(markTransferSchema, { account, amount: options.amount, note: options.note });
      const { marked } = await cli.withDesk(({ gate }) => markTransfer(gate, COMMAND_LINE, request));
      const text = marked === "0" ? "No fall of cash is unexplained." : `Marked ${marked} as withdrawn.`;
      cli.report({ json: { marked }, text });
    });
}
