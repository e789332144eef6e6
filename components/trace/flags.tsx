import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Judged } from "@/lib/core/events/events";
import { FLAGS } from "@/lib/core/memory/item";
import { FLAG_WORDING } from "@/lib/core/memory/wording";

export function Flags({ judged: { flags, flagDetails = [] } }: { judged: Judged }): ReactNode {
  const raised = FLAGS.filter((flag) => flags.includes(flag));
  if (raised.length === 0) return null;
  return (
    <Notice tone="warn" aria-label="Flags" className="flex flex-col gap-1">
      {raised.map((flag) => (
        <p key={flag}>
          <strong className="font-semibold">{FLAG_WORDING[flag].label}.</strong> {FLAG_WORDING[flag].meaning}{" "}
          {flagDetails.flatMap((found) => (found.flag === flag ? `“${found.detail}”` : [])).join(", ")}
        </p>
      ))}
      <p className="text-xs">A flag asks for a review. It did not change the verdict.</p>
    </Notice>
  );
}
