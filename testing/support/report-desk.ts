import type { Actor } from "@/lib/core/actor";
import { type MandateInput, mandateSchema } from "@/lib/core/rules";
import { msOf } from "@/lib/core/time";
import type { ReportPeriod, SubjectName } from "@/lib/features/reports/params";
import { type PeriodReport, readPeriodReport } from "@/lib/features/reports/read-report";
import { sectionsOf } from "@/lib/features/reports/sections";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, OPERATOR, type TestDesk } from "./desk";

/** Moves the clock to a UTC time of January 2026, such as "06T14:00", quotes ACME afresh and reads every account. */
export async function goTo(desk: TestDesk, time: string, price: string | number = 100): Promise<void> {
  desk.clock.setMs(msOf(`2026-01-${time}:00Z`));
  await desk.paper.setQuotes([{ symbol: "ACME", bid: `${price}`, ask: `${price}` }]);
  await syncAll(desk.gate);
}

export async function changeMandate({ gate }: TestDesk, rules: Partial<MandateInput>): Promise<void> {
  await setMandate(gate, OPERATOR, { account: ACCOUNT, mandate: mandateSchema.parse({ symbols: ["ACME", "BOLT"], ...rules }) });
}

export function reportOn(
  { db, clock }: Pick<TestDesk, "db" | "clock">,
  date: string,
  options: { subject?: SubjectName; period?: ReportPeriod; actor?: Actor } = {},
): Promise<PeriodReport> {
  const { subject = { kind: "account", name: ACCOUNT }, period = "day", actor = OPERATOR } = options;
  return readPeriodReport(db, actor, { subject, period, date, nowMs: clock.nowMs() });
}

/** A section's rows as its reader sees them. */
export const rowsIn = (report: PeriodReport, section: string): string[] | undefined =>
  sectionsOf(report)
    .find(({ title }) => title === section)
    ?.rows.map(({ cells }) => cells.map((cell) => (typeof cell === "string" ? cell : cell.text)).join(" | "));
