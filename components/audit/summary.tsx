import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import { counted } from "@/lib/core/wording";
import type { AuditStatus } from "@/lib/features/audit/signing/status";
import { Hash } from "./values";

export function Summary({ status: { head, checkpoints, sealedDays } }: { status: AuditStatus }): ReactNode {
  const [newest] = checkpoints;
  const unsigned = head.seq - (newest?.seq ?? 0);
  return (
    <Card className="p-3">
      <Facts>
        <Fact label="Log">{counted(head.seq, "event")}</Fact>
        <Fact label="Head">{head.seq > 0 ? <Hash value={head.hash} /> : "None"}</Fact>
        <Fact label="Sealed">{counted(sealedDays, "day")}</Fact>
        <Fact label="Last signed">{newest ? <Time value={newest.signedAt} /> : "Never"}</Fact>
        <Fact label="Not signed yet">
          {unsigned < 0 ? <span className="text-bad">The log is shorter than what was signed</span> : counted(unsigned, "event")}
        </Fact>
      </Facts>
    </Card>
  );
}
