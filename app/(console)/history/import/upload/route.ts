import { answerViewer, parseJsonInput } from "@/components/data/run-route";
import { parseInput } from "@/lib/core/errors";
import { uploadRequestSchema, WORKSPACE_HEADER } from "@/lib/features/history/import/upload-request";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

/** A route rather than an action, so that the file goes to disk as it arrives and never sits in the gate's memory. */
export function POST(request: Request): Promise<Response> {
  return answerViewer(async ({ actor, workspace, requireWorkspace }) => {
    requireWorkspace(request.headers.get(WORKSPACE_HEADER));
    const json = new URL(request.url).searchParams.get("request") ?? "";
    const upload = parseInput(uploadRequestSchema, parseJsonInput(json, "request"));
    const { histories, workspaces } = sharedRuntime();
    const file = (request.body ?? []) as AsyncIterable<Uint8Array>;
    return Response.json(await histories.upload(workspaces.find(workspace.id).database, actor, upload, file));
  });
}
