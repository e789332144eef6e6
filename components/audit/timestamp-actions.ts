"use server";

import { z } from "zod";
import type { ActionRequest, ActionResult } from "@/components/data/action-types";
import { runAction } from "@/components/data/run-action";
import type { Viewer } from "@/components/data/viewer";
import { refusal } from "@/lib/core/errors";
import { setTimestamping, stampNow, timestampingSchema } from "@/lib/features/audit/timestamps/set-timestamping";
import type { Gate } from "@/lib/gate/gate";

function ownGate({ workspace, desk }: Viewer): Gate {
  if (workspace.kind !== "own") throw refusal("forbidden", "Timestamps are for your own data. Leave this workspace first.");
  return desk.gate;
}

export async function setTimestampingAction(request: ActionRequest): Promise<ActionResult<void>> {
  return runAction(request, timestampingSchema, (viewer, choice) => setTimestamping(ownGate(viewer), viewer.actor, choice));
}

export async function stampNowAction(request: ActionRequest): Promise<ActionResult<string[]>> {
  return runAction(request, z.strictObject({}), (viewer) => stampNow(ownGate(viewer), viewer.actor));
}
