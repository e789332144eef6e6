import type { ReactNode } from "react";
import { PageBody, PageHeader } from "@/components/ui/page-header";
import type { Trace } from "@/lib/queries/trace";
import { Headline } from "./headline";
import { Rationale } from "./rationale";
import { Rules } from "./rules";
import { StateComparison } from "./state-comparison";
import { stepsOf } from "./steps";
import { Timeline } from "./timeline";
import { nameAction } from "./wording";

export function TraceView({ trace }: { trace: Trace }): ReactNode {
  const { proposed, judged } = trace.record;
  const { currency } = trace.config;
  return (
    <>
      <PageHeader title={nameAction(proposed.action, currency)} parent={{ label: "Decisions", href: "/decisions" }} />
      <PageBody>
        <Headline trace={trace} />
        <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[24rem_minmax(0,1fr)]">
          <div className="flex flex-col gap-4">
            <Timeline steps={stepsOf(trace)} proposedAt={proposed.time} />
            <Rationale proposed={proposed} />
          </div>
          <div className="flex flex-col gap-4">
            <StateComparison trace={trace} />
            <Rules judged={judged} currency={currency} />
          </div>
        </div>
      </PageBody>
    </>
  );
}
