import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { resolveAsNotPlaced } from "@/lib/gate/operate/resolve";
import type { Cli } from "../common/context";
import { decisionReport } from "../common/decision-report";
import { parseNote } from "../common/options";

export function define(command: Command, cli: Cli): void {
  command.option("--note <text>", "how you know, for the record").action(async (id: string, options: { note?: string }) => {
    const note = parseNote(options.note);
    cli.report(decisionReport(await cli.withDesk(({ gate }) => resolveAsNotPlaced(gate, COMMAND_LINE, id, note))));
  });
}
