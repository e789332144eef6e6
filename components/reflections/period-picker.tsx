import type { ReactNode } from "react";
import { Button, LinkButton } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { PERIODS, type ReflectionParams } from "@/lib/features/memory/reflection/period";
import type { AccountReflections } from "@/lib/features/memory/reflection/read-reflections";

function hrefOf({ account, period, date, timezone }: ReflectionParams): string {
  const search = new URLSearchParams({ period, ...(date && { date }), ...(timezone !== "UTC" && { timezone }) });
  return `/history/${account}/reflections?${search}`;
}

export function PeriodPicker({ params, view }: { params: ReflectionParams; view: AccountReflections }): ReactNode {
  const day = params.date ?? view.period.firstDay;
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
      <nav aria-label="Length of the period" className="flex gap-1">
        {PERIODS.map((period) => (
          <LinkButton
            key={period}
            variant={period === params.period ? "primary" : "ghost"}
            href={hrefOf({ ...params, period })}
            aria-current={period === params.period ? "true" : undefined}
          >
            {wordsOf(period)}
          </LinkButton>
        ))}
      </nav>
      <form className="flex flex-wrap gap-2">
        <input type="hidden" name="period" value={params.period} />
        <Input key={day} type="date" name="date" aria-label="A day in the period" defaultValue={day} />
        <Input name="timezone" aria-label="Time zone" defaultValue={params.timezone} className="w-32 md:w-40" />
        <Button type="submit">Show</Button>
      </form>
      <nav aria-label="Periods with trades" className="flex gap-2 md:ml-auto">
        {view.earlier && <LinkButton href={hrefOf({ ...params, date: view.earlier })}>Earlier</LinkButton>}
        {view.later && <LinkButton href={hrefOf({ ...params, date: view.later })}>Later</LinkButton>}
      </nav>
    </div>
  );
}
