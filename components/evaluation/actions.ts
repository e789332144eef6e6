"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { evaluationOptionsSchema } from "@/lib/features/research/evaluation/report";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export async function startEvaluationAction(request: ActionRequest): Promise<ActionResult<string>> {
  const { evaluations, workspaces } = sharedRuntime();
  return runAction(request, evaluationOptionsSchema, async ({ workspace, actor }, options) =>
    evaluations.start(workspaces.find(workspace.id), actor, options),
  );
}

export async function cancelEvaluationAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, z.object({ id: z.uuid() }), ({ actor }, { id }) => sharedRuntime().evaluations.cancel(actor, id));
}
