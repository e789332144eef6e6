import { answerViewer, attachment } from "@/components/data/run-route";
import { bundleFileName } from "@/lib/features/audit/bundle/make-bundle";
import { checkpointNow } from "@/lib/features/audit/signing/days";

export function GET(_request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  return answerViewer(async ({ desk, log, query }) => {
    const { id } = await params;
    await query("requireDecision", { id });
    const checkpoint = await checkpointNow(desk.store, log.signer, desk.gate.clock);
    return attachment(bundleFileName(id), await query("readBundle", { id, checkpoint }));
  });
}
