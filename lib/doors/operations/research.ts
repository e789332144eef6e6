import { z } from "zod";
import { fixtureChoiceSchema } from "@/lib/features/fixtures/fixture-choice";
import { evaluationOptionsSchema } from "@/lib/features/research/evaluation/report";
import { consoleOperation } from "./operation";

const runSchema = z.strictObject({ id: z.uuid() });

export const RESEARCH_OPERATIONS = {
  cancelResearchRun: consoleOperation({
    permission: "read",
    input: runSchema,
    run: ({ research, workspace, actor }, { id }) => research.cancel(actor, id, workspace),
  }),
  resumeResearchRun: consoleOperation({
    permission: "read",
    input: runSchema,
    run: ({ research, workspace, actor }, { id }) => research.resume(actor, id, workspace),
  }),
  startEvaluation: consoleOperation({
    permission: "read",
    input: evaluationOptionsSchema,
    run: async ({ evaluations, workspace, actor }, options) => evaluations.start(workspace, actor, options),
  }),
  cancelEvaluation: consoleOperation({
    permission: "read",
    input: runSchema,
    run: ({ evaluations, actor }, { id }) => evaluations.cancel(actor, id),
  }),
  runFixtures: consoleOperation({
    permission: "review",
    input: fixtureChoiceSchema,
    run: ({ fixtures, workspaces, workspace, actor }, choice) =>
      fixtures.run(workspaces.homeOf(workspace).desk.store, actor, choice),
  }),
};
