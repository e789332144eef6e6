import { answerViewer, attachment } from "@/components/data/run-route";
import { parseInput } from "@/lib/core/errors";
import { modelPartSchema } from "@/lib/features/decisions/trace/model-text";

export function GET(_request: Request, { params }: { params: Promise<{ id: string; part: string }> }): Promise<Response> {
  return answerViewer(async (viewer) => {
    const { id, part } = parseInput(modelPartSchema, { ...(await params) });
    return attachment(`${id}-${part}.txt`, await viewer.query("readModelText", { id, part }));
  });
}
