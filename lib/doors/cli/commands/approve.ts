import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import type { Cli } from "../common/context";
import { decisionReport } from "../common/decision-report";
import { parseNote } from "../common/options";

const ANSWERS = [
  { name: "approve", approve: true, description: "check a held order again, and send it if it still passes" },
  { name: "decline", approve: false, description: "reject a held order" },
];

export function register(program: Command, cli: Cli): void {
  for (const { name, approve, description } of ANSWERS) {
    program
      .command(`${name} <decision>`)
      .description(description)
      .requiredOption("--terms <fingerprint>", "the fingerprint of the terms that you read")
      .option("--note <text>", "why, for the record")
      .action(async (id: string, options: { terms: string; note?: string }) => {
        const [{ answerHold }, { labelSchema }] = await Promise.all([
          import("@/lib/gate/decide/approve"),
          import("@/lib/core/names"),
        ]);
        const approval = {
          fingerprint: parseInput(labelSchema, options.terms, "--terms"),
          approve,
          note: await parseNote(options.note),
        };
        const decision = await cli.withDesk(({ gate }) => answerHold(gate, COMMAND_LINE, id, approval));
        cli.report({ ...decisionReport(decision), failed: approve && decision.verdict === "rejected" });
      });
  }
}
