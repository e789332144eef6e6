import { answerViewer } from "@/components/data/run-route";
import { parseInput } from "@/lib/core/errors";
import { modelPartSchema } from "@/lib/features/decisions/trace/model-text";

export function GET(_request: Request, { params }: { params: Promise<{ id: string; part: string }> }): Promise<Response> {
  return answerViewer(async (viewer) => {
    const { id, part } = parseInput(modelPartSchema, { ...(await params) });
    return new Response(await viewer.query("readModelText", { id, part }), {
      headers: {
        "content-type": "text/plain; charset=utf-8",
        "content-disposition": `attachment; filename="${id}-${part}.txt"`,
        "x-content-type-options": "nosniff",
      },
    });
  });
}
