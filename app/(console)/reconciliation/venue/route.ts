import { answerViewer } from "@/components/data/run-route";
import { parseInput, refusal } from "@/lib/core/errors";
import { accountIdSchema } from "@/lib/core/names";
import { compareWithVenue } from "@/lib/gate/reconcile/compare-with-venue";

// Not a server action: a page's actions run one at a time, and a halt must not queue behind a slow venue.
export function GET(request: Request): Promise<Response> {
  return answerViewer(async ({ desk, actor, workspace }) => {
    const search = new URL(request.url).searchParams;
    if (search.get("workspace") !== workspace.id) {
      throw refusal("request_conflict", "This page shows other data than your browser now has open. Reload it.");
    }
    return Response.json(await compareWithVenue(desk.gate, actor, parseInput(accountIdSchema, search.get("account"), "account")));
  });
}
