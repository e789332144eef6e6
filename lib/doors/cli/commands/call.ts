import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { parseJsonBody } from "@/lib/doors/http/request";
import { API_OPERATIONS } from "@/lib/doors/operations";
import { queriesInThread } from "@/lib/doors/runtime/queries";
import { createResearchRuns } from "@/lib/features/research/research-runs";
import type { Cli } from "../common/context";

export function define(command: Command, cli: Cli): void {
  command.action(async (name: string, json = "{}") => {
    const offered = API_OPERATIONS.filter(({ command }) => command);
    const operation = offered.find((each) => each.name === name);
    if (!operation) throw refusal("invalid_input", `operation: choose one of ${offered.map((each) => each.name).join(", ")}.`);
    const input = parseInput(operation.input, parseJsonBody(Buffer.from(json)));
    const result = await cli.withRuntime((runtime) => {
      const workers = { queries: queriesInThread(runtime.desk.db), research: createResearchRuns(runtime) };
      return operation.run({ ...runtime, ...workers, actor: COMMAND_LINE }, input).finally(workers.research.close);
    });
    cli.report({ json: result, text: JSON.stringify(result, null, 2) });
  });
}
