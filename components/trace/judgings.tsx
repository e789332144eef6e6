import type { ReactNode } from "react";
import { VerdictBadge } from "@/components/ui/badge";
import type { Trace } from "@/lib/features/decisions/trace/trace";
import { JudgingTabs } from "./judging-tabs";
import { Rules } from "./rules";
import { StateComparison } from "./state-comparison";
import { OCCASION_NAMES } from "./wording";

export function Judgings({ trace }: { trace: Trace }): ReactNode {
  const tabs = trace.judgings.map((judging) => ({
    label: (
      <>
        {OCCASION_NAMES[judging.judged.occasion]} <VerdictBadge verdict={judging.judged.verdict} />
      </>
    ),
    panel: (
      <>
        <StateComparison trace={trace} judging={judging} />
        <Rules judged={judging.judged} currency={trace.config.currency} />
      </>
    ),
  }));
  return tabs.length === 1 ? tabs[0]?.panel : <JudgingTabs key={tabs.length} tabs={tabs} />;
}
