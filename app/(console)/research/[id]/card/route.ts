import { answerViewer, attachment } from "@/components/data/run-route";
import { cardOf, cardText } from "@/lib/features/research/runs/card";

export function GET(request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  return answerViewer(async ({ desk, query }) => {
    const card = cardOf(await query("readResearchRun", { id: (await params).id, nowMs: desk.gate.clock.nowMs() }));
    const asText = new URL(request.url).searchParams.get("format") === "text";
    return attachment(
      `card-${card.run.id}.${asText ? "txt" : "json"}`,
      `${asText ? cardText(card) : JSON.stringify(card, null, 2)}\n`,
    );
  });
}
