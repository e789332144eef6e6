import type { ReactNode } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { ChoiceLinks } from "@/components/ui/choice-links";
import { Input } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { dayAfter } from "@/lib/core/calendar";
import { REPORT_PERIODS, type ReportParams, reportPath, subjectNamed } from "@/lib/features/reports/params";

interface PeriodBarProps {
  params: ReportParams;
  firstDay: string;
  hasEnded: boolean;
}

export function PeriodBar({ params, firstDay, hasEnded }: PeriodBarProps): ReactNode {
  const { period, date } = params;
  const subject = subjectNamed(params);
  const step = (periods: number): string =>
    reportPath(subject, { period, date: dayAfter(firstDay, periods * (period === "day" ? 1 : 7)) });
  const choices = REPORT_PERIODS.map((length) => ({
    label: wordsOf(length),
    href: reportPath(subject, { period: length, date }),
    chosen: length === period,
  }));
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2 print:hidden">
      <ChoiceLinks label="Length of the period" choices={choices} />
      <form className="flex gap-2">
        {subject && <input type="hidden" name={subject.kind} value={subject.name} />}
        <input type="hidden" name="period" value={period} />
        <Input key={date ?? firstDay} type="date" name="date" aria-label="A day in the period" defaultValue={date ?? firstDay} />
        <Button type="submit">Show</Button>
      </form>
      <nav aria-label="Other periods" className="flex gap-2 md:ml-auto">
        <LinkButton href={step(-1)}>Earlier</LinkButton>
        {hasEnded && <LinkButton href={step(1)}>Later</LinkButton>}
      </nav>
    </div>
  );
}
