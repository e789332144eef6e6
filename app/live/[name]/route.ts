import { answerViewer } from "@/components/data/run-route";
import { parseInput, refusal } from "@/lib/core/errors";
import { LIVE_QUERIES, type LiveName } from "@/lib/doors/runtime/live-queries";

function paramsOf(search: URLSearchParams): unknown {
  try {
    return JSON.parse(search.get("params") ?? "{}");
  } catch {
    throw refusal("invalid_input", "params: expected JSON.");
  }
}

export function GET(request: Request, { params }: { params: Promise<{ name: string }> }): Promise<Response> {
  return answerViewer(async (viewer) => {
    const name = (await params).name as LiveName;
    if (!Object.hasOwn(LIVE_QUERIES, name)) throw refusal("not_found", "There is no such query.");
    const search = new URL(request.url).searchParams;
    viewer.requireWorkspace(search.get("workspace"));
    return Response.json((await viewer.query(name, parseInput(LIVE_QUERIES[name], paramsOf(search)) as never)) ?? null);
  });
}
