import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { PaddedSection } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { formatDuration } from "@/components/ui/format";
import { STREAK_LOSSES } from "@/lib/features/history/report/thresholds";
import { describeHolds, describeSizing, SIZED_UP_MEANING, share } from "@/lib/features/history/report/wording";
import { Bar, ReportMoney, Sample } from "./figures";
import type { ReportProps } from "./report-summary";

const FINDINGS = {
  too_few: <Badge>Too few trades</Badge>,
  as_usual: <Badge>No clear pattern</Badge>,
  more_often: <Badge tone="bad">More often than usual</Badge>,
};

interface ComparedProps {
  label: string;
  /** Null with too few trades. */
  figure: { text: string; fraction: number } | null;
  stressed?: boolean;
  children: ReactNode;
}

function Compared({ label, figure, stressed, children }: ComparedProps): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <div className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-medium">{label}</span>
        <span className="text-muted text-xs">{children}</span>
        {figure && <span className="ml-auto font-semibold tabular-nums">{figure.text}</span>}
      </div>
      {figure && <Bar fraction={figure.fraction} stressed={stressed} />}
    </div>
  );
}

export function SizeAfterLossesSection({ account, report: { currency, sizeAfterLosses: sizing } }: ReportProps): ReactNode {
  const { finding, all, afterStreak, sizedUpAfterStreak } = sizing;
  const scope = { account, currency };
  const rateOf = ({ sizedUp, trades }: typeof all): ComparedProps["figure"] =>
    finding === "too_few" ? null : { text: share(sizedUp, trades), fraction: sizedUp / trades };
  return (
    <PaddedSection title="Size after losses" aside={FINDINGS[finding]}>
      <p>{describeSizing(sizing)}</p>
      <Compared label={`After ${STREAK_LOSSES} losses`} figure={rateOf(afterStreak)} stressed={finding === "more_often"}>
        <Sample count={afterStreak.sizedUp} of={{ ...scope, group: "sized_up_after_streak" }} /> sized up, of{" "}
        <Sample count={afterStreak.trades} of={{ ...scope, group: "after_streak" }} />
      </Compared>
      <Compared label="Base rate" figure={rateOf(all)}>
        <Sample count={all.sizedUp} of={{ ...scope, group: "sized_up" }} /> sized up, of{" "}
        <Sample count={all.trades} of={{ ...scope, group: "sized" }} />
      </Compared>
      <Facts>
        <Fact label="Median size">
          <ReportMoney value={sizing.medianSize} currency={currency} />
        </Fact>
        {sizedUpAfterStreak.trades > 0 && (
          <Fact label="Net of those sized up after losses">
            <ReportMoney value={sizedUpAfterStreak.net} currency={currency} />
          </Fact>
        )}
      </Facts>
      <p className="text-muted text-xs">{SIZED_UP_MEANING}</p>
    </PaddedSection>
  );
}

export function HoldTimesSection({ account, report: { currency, holdTimes } }: ReportProps): ReactNode {
  const { winners, losers } = holdTimes;
  const longestMs = Math.max(winners.medianMs ?? 0, losers.medianMs ?? 0);
  const holdOf = (ms: number | null): ComparedProps["figure"] =>
    ms === null ? null : { text: formatDuration(ms), fraction: ms / longestMs };
  return (
    <PaddedSection title="Hold times" aside={winners.medianMs === null ? FINDINGS.too_few : "Median, from entry to flat"}>
      <p>{describeHolds(holdTimes)}</p>
      <Compared label="Winners" figure={holdOf(winners.medianMs)}>
        <Sample count={winners.trades} of={{ account, currency, group: "timed_winners" }} />
      </Compared>
      <Compared label="Losers" figure={holdOf(losers.medianMs)}>
        <Sample count={losers.trades} of={{ account, currency, group: "timed_losers" }} />
      </Compared>
    </PaddedSection>
  );
}
