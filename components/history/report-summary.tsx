import type { ReactNode } from "react";
import { TimeLine } from "@/components/charts/time-line";
import { Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { formatDecimal } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { LossReport } from "@/lib/features/history/report/loss-report";
import { share } from "@/lib/features/history/report/wording";
import { ReportMoney, Sample } from "./figures";

export interface ReportProps {
  account: string;
  report: LossReport;
}

function Figure({ label, sample, children }: { label: string; sample: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Fact label={label}>
      <div className="font-semibold text-lg tabular-nums">{children}</div>
      <div className="text-xs">{sample}</div>
    </Fact>
  );
}

export function ReportSummary({ account, report }: ReportProps): ReactNode {
  const { currency, trades, winners, losers, r } = report;
  const scope = { account, currency };
  const period = (
    <span>
      <Time value={report.firstClosedAt} show="date" /> to <Time value={report.lastClosedAt} show="date" />
    </span>
  );
  return (
    <Section title="Closed trades" aside={period}>
      <SectionBody className="flex flex-col gap-4">
        <Facts>
          <Figure label="Net of fees" sample={<Sample count={trades} of={scope} />}>
            <ReportMoney value={report.net} currency={currency} />
          </Figure>
          <Figure
            label={`Winners, ${share(winners.trades, trades)}`}
            sample={<Sample count={winners.trades} of={{ ...scope, group: "winners" }} />}
          >
            <ReportMoney value={winners.net} currency={currency} />
          </Figure>
          <Figure
            label={`Losers, ${share(losers.trades, trades)}`}
            sample={<Sample count={losers.trades} of={{ ...scope, group: "losers" }} />}
          >
            <ReportMoney value={losers.net} currency={currency} />
          </Figure>
          {r.trades > 0 && (
            <Figure label="Mean R, where a stop is known" sample={<Sample count={r.trades} of={{ ...scope, group: "with_r" }} />}>
              {r.mean === null ? "Too few" : formatDecimal(r.mean.toFixed(2))}
            </Figure>
          )}
        </Facts>
        <TimeLine label={`Running net in ${currency}`} points={report.curve} currency={currency} height={180} />
      </SectionBody>
    </Section>
  );
}
