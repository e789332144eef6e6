import { answerViewer } from "@/components/data/run-route";
import { isRefusal } from "@/lib/core/errors";
import { previewApproval } from "@/lib/gate/decide/preview-approval";

// Not a server action: a browser runs those one at a time, so a slow venue would hold up Decline.
export function GET(request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  return answerViewer(async ({ desk, actor, requireWorkspace }) => {
    requireWorkspace(new URL(request.url).searchParams.get("workspace"));
    const preview = await previewApproval(desk.gate, actor, (await params).id).catch((error: unknown) => {
      if (isRefusal(error, "not_held")) return null;
      throw error;
    });
    return Response.json(preview);
  });
}
