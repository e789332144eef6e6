"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

const runSchema = z.strictObject({ id: z.uuid() });

export async function cancelRunAction(request: ActionRequest): Promise<ActionResult<void>> {
  const { research, workspaces } = sharedRuntime();
  return runAction(request, runSchema, ({ actor, workspace }, { id }) =>
    research.cancel(actor, id, workspaces.find(workspace.id)),
  );
}

export async function resumeRunAction(request: ActionRequest): Promise<ActionResult<string>> {
  const { research, workspaces } = sharedRuntime();
  return runAction(request, runSchema, ({ actor, workspace }, { id }) =>
    research.resume(actor, id, workspaces.find(workspace.id)),
  );
}
