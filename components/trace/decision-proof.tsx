import { FileCheck, ShieldAlert, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { NotProved } from "@/components/audit/verification-result";
import { SaveFixture } from "@/components/fixtures/save-fixture";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { PaddedSection } from "@/components/ui/card";
import { counted } from "@/lib/core/wording";
import type { Verification } from "@/lib/features/audit/signing/format";

export function VerifiedMark({ verified }: { verified: boolean }): ReactNode {
  const Icon = verified ? ShieldCheck : ShieldAlert;
  return (
    <Badge tone={verified ? "good" : "bad"}>
      <Icon className="size-3" />
      {verified ? "Verified" : "Not verified"}
    </Badge>
  );
}

export function DecisionProof({ id, verification }: { id: string; verification: Verification }): ReactNode {
  return (
    <PaddedSection title="Proof">
      <p className="text-muted">
        {verification.verified
          ? `${counted(verification.checked, "event")} behind this decision passed the check made as this page loaded.`
          : "This decision's record failed the check made as this page loaded."}
      </p>
      <NotProved verification={verification} />
      <div className="flex flex-wrap items-start gap-2 print:hidden">
        <Button asChild variant="ghost" size="sm">
          <a href={`/decisions/${id}/bundle`} title="One file with this trace and its proofs, to read and verify offline">
            <FileCheck /> Evidence bundle
          </a>
        </Button>
        <SaveFixture id={id} />
      </div>
    </PaddedSection>
  );
}
