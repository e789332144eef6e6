import type { ErrorCode } from "@/lib/core/errors";

export interface ActionRequest {
  /** The workspace that the page was showing. */
  workspace: string;
  input: unknown;
}

export type ActionResult<Value> = { ok: true; value: Value } | { ok: false; code: ErrorCode; message: string };

export type ServerAction<Value> = (request: ActionRequest) => Promise<ActionResult<Value>>;
