import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Verification } from "@/lib/features/audit/signing/format";
import { BREAK_NAMES } from "./wording";

export function BreakNotice({ verification: { break: found, firstBreakAt } }: { verification: Verification }): ReactNode {
  if (!found) return null;
  return (
    <Notice tone="bad">
      <strong className="font-semibold">
        {BREAK_NAMES[found.kind]}
        {firstBreakAt !== null && `, at event ${firstBreakAt}`}.
      </strong>{" "}
      {found.message}
    </Notice>
  );
}

export function NotProved({ verification: { notProved } }: { verification: Verification }): ReactNode {
  if (notProved.length === 0) return null;
  return (
    <div className="text-muted text-xs">
      <p className="font-medium">Not proved by this check</p>
      <ul className="wrap-anywhere mt-1 flex list-disc flex-col gap-0.5 pl-4">
        {notProved.map((limit) => (
          <li key={limit}>{limit}</li>
        ))}
      </ul>
    </div>
  );
}
