import { answerViewer, attachment, workspaceSearch } from "@/components/data/run-route";
import { exportFilterOf } from "@/lib/features/audit/export/export-filter";
import { signLog } from "@/lib/features/audit/signing/days";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export function GET(request: Request): Promise<Response> {
  return answerViewer(async (viewer) => {
    const { desk, log, actor } = viewer;
    const filter = exportFilterOf(actor, Object.fromEntries(workspaceSearch(viewer, request)));
    const checkpoint = await signLog(desk, log.signer, actor);
    const { body, bytes } = await sharedRuntime().audits.export({ database: log.database, checkpoint, filter }, request.signal);
    return attachment(`audit-${checkpoint.day}-${checkpoint.seq}.jsonl`, body, { "content-length": String(bytes) });
  });
}
