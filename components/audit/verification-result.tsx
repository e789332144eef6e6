import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { AuditBreakKind, Verification } from "@/lib/features/audit/signing/format";

const BREAK_NAMES: Record<AuditBreakKind, string> = {
  unreadable: "Part of the record cannot be read",
  event_changed: "An event was changed",
  event_missing: "An event is missing",
  out_of_order: "Events are out of order",
  chain_broken: "The chain is broken",
  content_changed: "Stored content was changed",
  content_missing: "Stored content is missing",
  view_changed: "A view differs from the log",
  verdict_differs: "A verdict does not follow from its inputs",
  root_differs: "A root differs from its events",
  proof_invalid: "A proof does not hold",
  signature_invalid: "A signature does not hold",
  untrusted_key: "An unknown key signed it",
  timestamp_invalid: "A timestamp does not hold",
  tail_cut: "The end of the log was cut off",
  history_rewritten: "The log was rewritten",
};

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
