import type { Decision } from "@/lib/core/messages/decisions";
import type { Report } from "./context";

export function decisionReport(decision: Decision): Report {
  const { verdict, codes, order, summary, url } = decision;
  const lines = [
    summary,
    `Verdict: ${verdict}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}`,
    ...(order ? [`Order: ${order.status}, ${order.filledQty} of ${order.qty} filled`] : []),
    url,
  ];
  return { json: decision, text: lines.join("\n") };
}
