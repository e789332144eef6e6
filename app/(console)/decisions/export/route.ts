import { answerViewer, attachment } from "@/components/data/run-route";
import { parseInput } from "@/lib/core/errors";
import { exportSchema, streamExport } from "@/lib/features/decisions/list/export-stream";

export function GET(request: Request): Promise<Response> {
  return answerViewer(async (viewer) => {
    const input = parseInput(exportSchema, Object.fromEntries(new URL(request.url).searchParams));
    return attachment(`decisions.${input.format}`, await streamExport((filter) => viewer.query("readExportPage", filter), input));
  });
}
