import { answerViewer } from "@/app/_lib/route";
import { sharedRuntime } from "@/lib/server/console-runtime";
import { paramsFor } from "../same-workspace";

export function GET(request: Request): Promise<Response> {
  return answerViewer(async (viewer) => {
    paramsFor(viewer, request);
    return Response.json(sharedRuntime().audits.latest(viewer.workspace.id, viewer.actor));
  });
}
