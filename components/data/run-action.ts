import type { z } from "zod";
import { isRefusal, parseInput, refusal } from "@/lib/core/errors";
import type { ActionRequest, ActionResult } from "./action-types";
import { currentViewer, type Viewer } from "./viewer";

/**
 * The body of every server action: authenticate, parse, call one function. That function checks the role
 * and writes the log. A refusal comes back as data, because Next hides the message of anything thrown.
 */
export async function runAction<Schema extends z.ZodType, Value>(
  request: ActionRequest,
  schema: Schema,
  call: (viewer: Viewer, input: z.output<Schema>) => Promise<Value>,
): Promise<ActionResult<Value>> {
  try {
    const viewer = await currentViewer();
    if (!viewer) throw refusal("unauthorized", "You are signed out. Reload the page to sign in again.");
    // A tab left open on the demo must never act on real accounts.
    if (request?.workspace !== viewer.workspace.id) {
      throw refusal("request_conflict", "This page shows other data than your browser now has open. Reload it.");
    }
    return { ok: true, value: await call(viewer, parseInput(schema, request.input)) };
  } catch (error) {
    if (isRefusal(error)) return { ok: false, code: error.code, message: error.message };
    throw error;
  }
}
