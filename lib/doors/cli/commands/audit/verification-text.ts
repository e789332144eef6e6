import { counted } from "@/lib/core/wording";
import type { Verification } from "@/lib/features/audit/signing/format";

export function verificationText({ checked, firstBreakAt, break: found, notProved }: Verification): string {
  const events = counted(checked, "event");
  if (!found) return [`Verified ${events}.`, ...notProved.map((text) => `Not proved: ${text}`)].join("\n");
  const place = [firstBreakAt !== null && ` at event ${firstBreakAt}`, found.line && ` on line ${found.line}`].filter(Boolean);
  return `NOT VERIFIED: ${found.kind}${place.join(",")}.\n${found.message}`;
}
