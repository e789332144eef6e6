import { z } from "zod";
import { answerViewer, parseJsonInput } from "@/components/data/run-route";
import { MAX_REQUEST_BYTES, REQUEST_TOO_LARGE } from "@/components/research/limits";
import { parseInput, refusal } from "@/lib/core/errors";
import { RUN_KINDS } from "@/lib/core/events/research";
import { WORKSPACE_HEADER } from "@/lib/features/history/import/upload-request";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

const orderSchema = z.strictObject({ kind: z.enum(RUN_KINDS), request: z.unknown() });

async function readJson(request: Request): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MAX_REQUEST_BYTES) throw refusal("too_large", REQUEST_TOO_LARGE);
    chunks.push(chunk);
  }
  return parseJsonInput(Buffer.concat(chunks).toString(), "request");
}

/** A route rather than an action, which could not carry years of bars. */
export function POST(request: Request): Promise<Response> {
  return answerViewer(async ({ actor, workspace, requireWorkspace }) => {
    requireWorkspace(request.headers.get(WORKSPACE_HEADER));
    const order = parseInput(orderSchema, await readJson(request));
    const { research, workspaces } = sharedRuntime();
    return Response.json({ id: await research.start(actor, order, workspaces.find(workspace.id)) });
  });
}
