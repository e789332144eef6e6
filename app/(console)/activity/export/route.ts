import { answerViewer, attachment } from "@/components/data/run-route";
import { parseInput } from "@/lib/core/errors";
import { activityExportSchema, streamActivity } from "@/lib/features/activity/export";

export function GET(request: Request): Promise<Response> {
  return answerViewer(async ({ query, desk }) => {
    const input = parseInput(activityExportSchema, Object.fromEntries(new URL(request.url).searchParams));
    const rows = await streamActivity((filter) => query("listActivity", filter), input, desk.gate.publicUrl());
    return attachment(`activity.${input.format}`, rows);
  });
}
