import type { Decision } from "@/lib/core/messages/decisions";
import type { Report } from "./context";

export function decisionReport(decision: Decision): Report {
  const { verdict, codes, order, hold, summary, url } = decision;
  const lines = [
    summary,
    `Verdict: ${verdict}${codes.length > 0 ? ` (${codes.join(", ")})` : ""}`,
    ...(hold?.approvalsNeeded === 2 ? [`Approvals: ${hold.approvals} of 2`] : []),
    ...(order ? [`Order: ${order.status}, ${order.filledQty} of ${order.qty} filled`] : []),
    url,
  ];
  return { json: decision, text: lines.join("\n") };
}
