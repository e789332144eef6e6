"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { accountIdSchema, labelSchema } from "@/lib/core/names";
import { mandateSchema } from "@/lib/core/rules";
import { adoptLimit } from "@/lib/features/history/replay/adopt-limit";
import type { LimitReplay } from "@/lib/features/history/replay/replay-limit";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

const limitSchema = z.strictObject({ account: accountIdSchema, limit: mandateSchema.shape.maxSizeAfterLosses.unwrap() });
const replaySchema = limitSchema.extend({ currency: labelSchema });
const adoptionSchema = limitSchema.extend({ from: accountIdSchema, expectedVersion: z.int() });

export async function replayLimitAction(request: ActionRequest): Promise<ActionResult<LimitReplay>> {
  const { histories, workspaces } = sharedRuntime();
  return runAction(request, replaySchema, ({ workspace, actor }, input) =>
    histories.replayLimit({ ...input, actor, database: workspaces.find(workspace.id).database }),
  );
}

export async function adoptLimitAction(request: ActionRequest): Promise<ActionResult<{ version: number; warnings: string[] }>> {
  return runAction(request, adoptionSchema, ({ desk, actor }, adoption) => adoptLimit(desk.gate, actor, adoption));
}
