import { answerViewer } from "@/components/data/run-route";
import { parseInput } from "@/lib/core/errors";
import { accountIdSchema } from "@/lib/core/names";
import { compareWithVenue } from "@/lib/gate/reconcile/compare-with-venue";

// Not a server action: a page's actions run one at a time, and a halt must not queue behind a slow venue.
export function GET(request: Request): Promise<Response> {
  return answerViewer(async ({ desk, actor, requireWorkspace }) => {
    const search = new URL(request.url).searchParams;
    requireWorkspace(search.get("workspace"));
    return Response.json(await compareWithVenue(desk.gate, actor, parseInput(accountIdSchema, search.get("account"), "account")));
  });
}
