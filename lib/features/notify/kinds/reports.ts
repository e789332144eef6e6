import type { LogEvent } from "@/lib/core/events/events";
import { counted } from "@/lib/core/wording";
import { type ReportPeriod, reportPath, resultInWords } from "@/lib/features/reports";
import { formatCount, type KindRule, type KindRules, type Wording } from "./kind";

export const PERIOD_EVENTS = { day: "report.day_ended", week: "report.week_ended" } as const;

function wordingOf(period: ReportPeriod, { body }: LogEvent<(typeof PERIOD_EVENTS)[ReportPeriod]>): Wording {
  const { firstDay, count, first, skipped } = body;
  const [only] = count === 1 ? first : [];
  const lines = first.map(({ kind, name, evidence, currency, result }) => {
    const outcome = result === null ? "no reading of equity" : `${resultInWords(result, currency)}, net of transfers`;
    return `${kind === "group" ? "Group " : ""}${name} (${evidence.join(", ")}): ${outcome}.`;
  });
  const reports = `${period === "day" ? "daily" : "weekly"} report${only ? "" : "s"}`;
  const missed = skipped > 0 ? `. No notice was sent for the ${counted(skipped, period)} before` : "";
  return {
    title: `The ${reports} for ${period === "week" ? "the week from " : ""}${firstDay}${missed}`,
    lines,
    count,
    group: only?.kind === "group" ? only.name : undefined,
    path: reportPath(only ?? null, { period, date: firstDay }),
  };
}

const ruleFor = (period: ReportPeriod, label: string): KindRule => ({
  label,
  events: [PERIOD_EVENTS[period]],
  many: (count) => `${formatCount(count)} ${label.toLowerCase()} are ready`,
  word: async (events: LogEvent[]) => events.map((event) => wordingOf(period, event as LogEvent<"report.day_ended">)),
});

export const REPORT_KINDS = {
  daily_report: ruleFor("day", "Daily reports"),
  weekly_report: ruleFor("week", "Weekly reports"),
} satisfies KindRules;
