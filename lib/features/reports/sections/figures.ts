import { type DecimalText, dec, rounded, text } from "@/lib/core/decimal";
import { RULES } from "@/lib/core/rules";
import type { Unit } from "@/lib/core/verdict";
import { counted, formatDecimal } from "@/lib/core/wording";
import type { Exposure } from "@/lib/core/world/world";
import type { LimitRow } from "../limit-use";
import { reportPath } from "../params";
import type { PeriodReport } from "../read-report";
import { dayInWords, money, signedMoney, timeIn } from "../wording";
import { notesAmong, type ReportRow, type ReportSection } from "./section";

const NEVER_READ = "Unknown: there had been no reading of equity by then.";
const NOT_IN_FORMAT_1 = "The readings of an earlier release hold no exposure.";

function resultSection(report: PeriodReport): ReportSection {
  const { equity, currency, period } = report;
  const section = { title: "Result", heads: ["Item", currency], numeric: [currency], empty: NEVER_READ };
  if (!equity) return { ...section, rows: [], notes: [] };
  const { opening, closing, unexplained } = equity;
  const change = (label: string, amount: DecimalText, rank?: ReportRow["rank"]): ReportRow => ({
    cells: [label, signedMoney(amount)],
    rank,
  });
  const ifAny = (...row: Parameters<typeof change>): ReportRow[] => (dec(row[1]).eq(0) ? [] : [change(...row)]);
  const rows: ReportRow[] = [
    { cells: ["Opening equity", money(opening.equity)], rank: "total" },
    change("Deposits", equity.deposits),
    change("Withdrawals", equity.withdrawals),
    ...ifAny("Members that joined or left", equity.membership),
    ...ifAny("Corrections to transfers", equity.corrections),
    change("Result, net of transfers", equity.result, "total"),
    change("Prices and trades", equity.trading, "part"),
    change("Fees", equity.fees, "part"),
    change("Charges", equity.charges, "part"),
    ...ifAny("Unexplained cash", unexplained, "part"),
    { cells: [period.hasEnded ? "Closing equity" : "Latest equity", money(closing.equity)], rank: "total" },
  ];
  const notes = notesAmong(
    opening.readAt >= period.from && `It opens with the first reading, at ${timeIn(report, opening.readAt)}.`,
    `The last reading was stored at ${timeIn(report, closing.readAt)}.`,
    equity.hasEstimatedFees && "Some fees are estimates, which the venue has not confirmed.",
    dec(unexplained).lt(0) &&
      "Cash that fell with no explanation counts as a loss. If it is explained later, that period takes it back.",
    dec(unexplained).gt(0) && "Cash that an earlier period counted as a loss was explained, and is taken back here.",
  );
  return { ...section, rows, notes };
}

function daysSection({ days, subject, currency }: PeriodReport): ReportSection[] {
  const numeric = [`Result, ${currency}`, `Equity, ${currency}`];
  const rows = days.map(({ day, result, closingEquity }) => ({
    cells: [
      { text: dayInWords(day), href: reportPath(subject, { period: "day", date: day }) },
      signedMoney(result),
      money(closingEquity),
    ],
  }));
  return rows.length === 0 ? [] : [{ title: "Day by day", heads: ["Day", ...numeric], numeric, rows, empty: "", notes: [] }];
}

function exposureSection(report: PeriodReport): ReportSection {
  const { equity, highestExposure: highest, period, currency } = report;
  const numeric = ["Long", "Short", "Gross"];
  const rowOf = (label: string, exposure: Exposure | null): ReportRow => ({
    cells: [
      label,
      ...(exposure
        ? [exposure.long, exposure.short, text(dec(exposure.long).plus(exposure.short))].map(money)
        : numeric.map(() => "Unknown")),
    ],
  });
  return {
    title: "Exposure",
    heads: ["When", ...numeric],
    numeric,
    rows: equity
      ? [
          rowOf(period.hasEnded ? "At the end" : "Latest", equity.closing.exposure),
          rowOf(highest ? `Highest${highest.isPartial ? " known" : ""}, at ${timeIn(report, highest.at)}` : "Highest", highest),
        ]
      : [],
    empty: NEVER_READ,
    notes: equity
      ? notesAmong(`Positions and open entries, in ${currency}.`, (!highest || highest.isPartial) && NOT_IN_FORMAT_1)
      : [],
  };
}

function inUnit(value: DecimalText, unit: Unit): string {
  if (unit === "money") return money(value);
  if (unit === "times" || unit === "percent") return formatDecimal(rounded(dec(value))) + (unit === "times" ? "×" : "%");
  return formatDecimal(value);
}

function limitRowOf(report: PeriodReport, row: LimitRow): ReportRow {
  const { label, unit, limit, highest, from, to, unmeasured, measuredAt } = row;
  const lastsToEnd = to >= report.period.to || to > report.madeAt;
  const during = notesAmong(
    from > report.period.from && `from ${timeIn(report, from)}`,
    !lastsToEnd && `until ${timeIn(report, to)}`,
  );
  const isIdle = measuredAt === "entries" && unmeasured === 0;
  const least = unmeasured > 0 ? "≥ " : "";
  return {
    cells: [
      label + (measuredAt === "entries" ? " *" : ""),
      during.join(" ") || "throughout",
      limit === null ? "Varies" : inUnit(limit, unit),
      highest ? least + inUnit(highest.used, unit) : isIdle ? "No entry" : "Unknown",
      highest?.percent ? `${least}${formatDecimal(highest.percent)}%` : "–",
      highest && dec(highest.used).gt(0) ? timeIn(report, highest.at) : "–",
    ],
  };
}

function limitsSection(report: PeriodReport): ReportSection {
  const { limits, currency, subject } = report;
  const isShort = (at: LimitRow["measuredAt"]): boolean =>
    limits.some(({ measuredAt, unmeasured }) => measuredAt === at && unmeasured > 0);
  const numeric = ["Set at", "Highest use", "Share"];
  return {
    title: "Use of limits",
    heads: ["Limit", "In force", ...numeric, "At"],
    numeric,
    rows: limits.map((row) => limitRowOf(report, row)),
    empty: "No limit on losses, size or pace was set.",
    notes: notesAmong(
      limits.length > 0 &&
        `Each is held against the limit of the time. Amounts are in ${currency}. A high between two stored readings is not known.`,
      limits.some(({ measuredAt }) => measuredAt === "entries") &&
        "* Measured as each entry was sent, with that entry counted in. Its use at other times is not known.",
      isShort("readings") &&
        "Some readings cannot tell a limit's use: those of an earlier release, and for leverage those with no equity.",
      isShort("entries") && "The use of an entry that was cut to fit a limit is not recorded.",
      subject.kind === "group" && "The members' own limits are in their own reports.",
    ),
  };
}

function verdictsSection({ verdicts }: PeriodReport): ReportSection {
  const rows = verdicts.map(({ verdict, n, reasons }) => ({
    cells: [
      verdict.charAt(0).toUpperCase() + verdict.slice(1).replace("_", " "),
      formatDecimal(`${n}`),
      reasons.map(({ code, n: times }) => `${RULES[code]?.failure ?? code} (${formatDecimal(`${times}`)})`).join("; "),
    ],
  }));
  const total = verdicts.reduce((sum, { n }) => sum + n, 0);
  return {
    title: "Verdicts",
    heads: ["Verdict", "Decisions", "Top reasons"],
    numeric: ["Decisions"],
    rows,
    empty: "No decision was made.",
    notes: notesAmong(total > 0 && `${counted(total, "decision")}, each by its present verdict.`),
  };
}

export const figureSections = (report: PeriodReport): ReportSection[] => [
  resultSection(report),
  ...daysSection(report),
  exposureSection(report),
  limitsSection(report),
  verdictsSection(report),
];
