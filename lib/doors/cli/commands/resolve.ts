import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { Cli } from "../common/context";
import { decisionReport } from "../common/decision-report";
import { parseNote } from "../common/options";

export function register(program: Command, cli: Cli): void {
  program
    .command("resolve <decision>")
    .description("record that an order of unknown outcome was not placed")
    .option("--note <text>", "how you know, for the record")
    .action(async (id: string, options: { note?: string }) => {
      const { resolveAsNotPlaced } = await import("@/lib/gate/operate/resolve");
      const note = await parseNote(options.note);
      cli.report(decisionReport(await cli.withDesk(({ gate }) => resolveAsNotPlaced(gate, COMMAND_LINE, id, note))));
    });
}
