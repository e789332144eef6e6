import { answerViewer, workspaceSearch } from "@/components/data/run-route";
import { parseInput } from "@/lib/core/errors";
import { accountIdSchema } from "@/lib/core/names";
import { checkCompleteness } from "@/lib/features/audit/completeness/check-completeness";

// Not a server action: a page's actions run one at a time, and a halt must not queue behind a slow venue.
export function GET(request: Request): Promise<Response> {
  return answerViewer(async (viewer) => {
    const account = parseInput(accountIdSchema, workspaceSearch(viewer, request).get("account"), "account");
    return Response.json(await checkCompleteness(viewer.desk.gate, viewer.actor, account));
  });
}
