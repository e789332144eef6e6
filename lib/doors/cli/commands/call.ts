import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import type { Cli } from "../common/context";

export function register(program: Command, cli: Cli): void {
  program
    .command("call <operation> [json]")
    .description("run an operation that has no command of its own, such as listDecisions, and print its result as JSON")
    .action(async (name: string, json = "{}") => {
      const [{ API_OPERATIONS }, { parseJsonBody }, { queriesInThread }, { createResearchRuns }] = await Promise.all([
        import("@/lib/doors/operations"),
        import("@/lib/doors/http/json-body"),
        import("@/lib/doors/runtime/queries"),
        import("@/lib/features/research/research-runs"),
      ]);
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
