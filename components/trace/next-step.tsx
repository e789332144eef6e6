import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tone";
import type { Trace } from "@/lib/features/decisions/trace/trace";

function leadOf({ record, target }: Trace): { tone: Tone; text: string; label: string; href: string } | null {
  if (record.hold?.status === "waiting") {
    return {
      tone: "warn",
      text: "This order is waiting for an operator.",
      label: "Open its approval",
      href: `/approvals/${record.proposed.decisionId}`,
    };
  }
  if (record.order?.status === "unknown") {
    const href = `/reconciliation?${new URLSearchParams({ account: record.account })}`;
    return { tone: "doubt", text: "The venue may or may not have this order.", label: "Open reconciliation", href };
  }
  return (
    target && {
      tone: "neutral",
      text: "This request names an earlier order.",
      label: "Open that order's trace",
      href: `/decisions/${target.id}`,
    }
  );
}

/** Where the story goes on, if not here. */
export function NextStep({ trace }: { trace: Trace }): ReactNode {
  const lead = leadOf(trace);
  if (!lead) return null;
  return (
    <Notice tone={lead.tone} className="print:hidden">
      {lead.text}{" "}
      <Link href={lead.href} prefetch={false} className="font-medium underline underline-offset-2">
        {lead.label}
      </Link>
    </Notice>
  );
}
