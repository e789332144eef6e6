"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import { refusal } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";
import { addTarget, removeTarget } from "@/lib/features/audit/publish/targets";
import type { Checkpoint, PublicKeyRecord } from "@/lib/features/audit/signing/format";
import { rotateKey } from "@/lib/features/audit/signing/rotate";
import { signLog } from "@/lib/features/audit/signing/sign-log";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

const nothing = z.strictObject({});
const idSchema = z.strictObject({ id: labelSchema });

export async function verifyAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, z.strictObject({ kept: z.string().max(100_000) }), async ({ workspace, log, actor }, { kept }) =>
    sharedRuntime().audits.verify({ id: workspace.id, ...log }, actor, kept),
  );
}

export async function cancelVerificationAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, idSchema, ({ actor }, { id }) => sharedRuntime().audits.cancel(actor, id));
}

export async function checkpointAction(request: ActionRequest): Promise<ActionResult<Checkpoint>> {
  return runAction(request, nothing, ({ desk, log, actor }) => signLog(desk, log.signer, actor));
}

export async function rotateKeyAction(request: ActionRequest): Promise<ActionResult<PublicKeyRecord>> {
  return runAction(request, nothing, ({ desk, log, actor }) => rotateKey(desk.store, log.signer, desk.gate.clock, actor));
}

export async function addTargetAction(request: ActionRequest): Promise<ActionResult<string>> {
  return runAction(request, z.strictObject({ address: z.string() }), ({ desk, workspace, actor }, { address }) => {
    if (workspace.kind !== "own") throw refusal("invalid_input", "Only your own log's checkpoints can be published.");
    return addTarget(desk.store, desk.gate.clock, actor, address);
  });
}

export async function removeTargetAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, idSchema, ({ desk, actor }, { id }) => removeTarget(desk.store, desk.gate.clock, actor, id));
}
