import { answerViewer } from "@/components/data/run-route";
import { parseInput } from "@/lib/core/errors";
import { exportSchema, streamExport } from "@/lib/features/decisions/list/export-stream";

const MEDIA_TYPES = { csv: "text/csv", jsonl: "application/jsonl" } as const;

export function GET(request: Request): Promise<Response> {
  return answerViewer(async (viewer) => {
    const input = parseInput(exportSchema, Object.fromEntries(new URL(request.url).searchParams));
    return new Response(await streamExport((filter) => viewer.query("readExportPage", filter), input), {
      headers: {
        "content-type": `${MEDIA_TYPES[input.format]}; charset=utf-8`,
        "content-disposition": `attachment; filename="decisions.${input.format}"`,
      },
    });
  });
}
