import { answerViewer, parseJsonInput, workspaceSearch } from "@/components/data/run-route";
import { parseInput, refusal } from "@/lib/core/errors";
import { LIVE_QUERIES, type LiveName } from "@/lib/doors/runtime/live-queries";

export function GET(request: Request, { params }: { params: Promise<{ name: string }> }): Promise<Response> {
  return answerViewer(async (viewer) => {
    const name = (await params).name as LiveName;
    if (!Object.hasOwn(LIVE_QUERIES, name)) throw refusal("not_found", "There is no such query.");
    const input = parseJsonInput(workspaceSearch(viewer, request).get("params") ?? "{}", "params");
    return Response.json((await viewer.query(name, parseInput(LIVE_QUERIES[name], input) as never)) ?? null);
  });
}
