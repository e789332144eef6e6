import { answerViewer, workspaceSearch } from "@/components/data/run-route";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export function GET(request: Request): Promise<Response> {
  return answerViewer(async (viewer) => {
    workspaceSearch(viewer, request);
    return Response.json(sharedRuntime().audits.latest(viewer.workspace.id, viewer.actor));
  });
}
