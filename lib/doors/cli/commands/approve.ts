import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";
import { answerHold } from "@/lib/gate/decide/approve";
import type { Cli } from "../common/context";
import { decisionReport } from "../common/decision-report";
import { parseNote } from "../common/options";

/** Defines both `approve` and `decline`. */
export function define(command: Command, cli: Cli): void {
  const approve = command.name() === "approve";
  command
    .requiredOption("--terms <fingerprint>", "the fingerprint of the terms that you read")
    .option("--note <text>", "why, for the record")
    .action(async (id: string, { terms, note }: { terms: string; note?: string }) => {
      const approval = { fingerprint: parseInput(labelSchema, terms, "--terms"), approve, note: parseNote(note) };
      const decision = await cli.withDesk(({ gate }) => answerHold(gate, COMMAND_LINE, id, approval));
      cli.report({ ...decisionReport(decision), failed: approve && decision.verdict === "rejected" });
    });
}
