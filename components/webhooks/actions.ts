"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import type { Viewer } from "@/components/data/viewer";
import { refusal } from "@/lib/core/errors";
import type { Attempt } from "@/lib/features/notify/send";
import { addWebhook, newWebhookSchema, removeWebhook, testWebhook } from "@/lib/features/notify/webhooks";
import type { Gate } from "@/lib/gate/gate";

function ownGate({ workspace, desk }: Viewer): Gate {
  if (workspace.kind !== "own") throw refusal("forbidden", "Webhooks belong to your own data. Leave this workspace first.");
  return desk.gate;
}

export async function addWebhookAction(request: ActionRequest): Promise<ActionResult<string>> {
  return runAction(request, newWebhookSchema, (viewer, webhook) => addWebhook(ownGate(viewer), viewer.actor, webhook));
}

export async function removeWebhookAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, z.uuid(), (viewer, id) => removeWebhook(ownGate(viewer), viewer.actor, id));
}

export async function testWebhookAction(request: ActionRequest): Promise<ActionResult<Attempt>> {
  return runAction(request, z.uuid(), (viewer, id) => testWebhook(ownGate(viewer), viewer.actor, id));
}
