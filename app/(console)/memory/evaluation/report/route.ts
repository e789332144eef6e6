import { answerViewer, attachment } from "@/components/data/run-route";
import { refusal } from "@/lib/core/errors";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export function GET(request: Request): Promise<Response> {
  return answerViewer(async ({ actor }) => {
    const run = sharedRuntime().evaluations.find(actor, new URL(request.url).searchParams.get("run") ?? "");
    if (run?.state.status !== "done") throw refusal("not_found", "There is no report of such a run.");
    return attachment("evaluation.json", JSON.stringify(run.state.result, null, 2));
  });
}
