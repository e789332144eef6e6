import { ShieldAlert, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { PaddedSection } from "@/components/ui/card";
import { counted } from "@/lib/core/wording";
import type { Verification } from "@/lib/features/audit/signing/format";
import { NotProved } from "./verification-result";

export function VerifiedMark({ verified }: { verified: boolean }): ReactNode {
  const Icon = verified ? ShieldCheck : ShieldAlert;
  return (
    <Badge tone={verified ? "good" : "bad"}>
      <Icon className="size-3" />
      {verified ? "Verified" : "Not verified"}
    </Badge>
  );
}

/** `children` are the downloads that take this decision elsewhere. */
export function DecisionProof({ verification, children }: { verification: Verification; children: ReactNode }): ReactNode {
  return (
    <PaddedSection title="Proof">
      <p className="text-muted">
        {verification.verified
          ? `${counted(verification.checked, "event")} behind this decision passed the check made as this page loaded.`
          : "This decision's record failed the check made as this page loaded."}
      </p>
      <NotProved verification={verification} />
      <div className="flex flex-wrap items-start gap-2 print:hidden">{children}</div>
    </PaddedSection>
  );
}
