import { RULES } from "@/lib/core/rules";
import { BREAK_KIND_NAMES } from "@/lib/core/state/break-wording";
import { msOf } from "@/lib/core/time";
import { formatDecimal, formatDuration } from "@/lib/core/wording";
import type { HaltLevel } from "@/lib/core/world/world";
import type { Approval } from "../oversight";
import { reportPath } from "../params";
import type { PeriodReport } from "../read-report";
import type { Listed } from "../rows";
import type { Stoppage } from "../stoppages";
import { money, nameOf, timeIn } from "../wording";
import { notesAmong, type ReportCell, type ReportSection } from "./section";

type Columns<Item> = Record<string, ((item: Item) => ReportCell) | false>;

/** A column that is false is left out. */
function listSection<Item>(title: string, { items, total }: Listed<Item>, empty: string, columns: Columns<Item>): ReportSection {
  const shown = Object.entries(columns).flatMap(([head, cellOf]) => (cellOf ? { head, cellOf } : []));
  return {
    title,
    heads: shown.map(({ head }) => head),
    numeric: [],
    rows: items.map((item) => ({ cells: shown.map(({ cellOf }) => cellOf(item)) })),
    empty,
    notes: notesAmong(total > items.length && `These are the first ${items.length} of ${formatDecimal(`${total}`)}.`),
  };
}

const withNote = (by: string | null | undefined, note: string | null | undefined): string =>
  notesAmong(by, note && `“${note}”`).join(": ");

const HALT_NAMES: Record<HaltLevel, string> = { pause: "Pause", full: "Full halt", flatten: "Flatten" };

const ENDINGS: Record<NonNullable<Stoppage["ending"]>["how"], string> = {
  resumed: "resumed",
  changed: "changed",
  next_day: "with the day",
  reopened: "as a fall of cash proved no loss",
  limit_removed: "as the limit was removed",
  left_group: "for it, as the account left the group",
};

const OUTCOMES: Record<Approval["outcome"], string> = {
  first_approval: "Waited for a second person",
  approved: "Approved",
  declined: "Declined",
  expired: "Expired",
  void: "Void",
  withdrawn: "Withdrawn",
};

/** A length up to now is a millisecond over, so that it takes in this moment's events. */
const lengthInWords = (ms: number): string => (ms < 1000 ? "under 1 s" : formatDuration(Math.floor(ms / 1000) * 1000));

function outcomeOf({ outcome, decision: { verdict } }: Approval): string {
  const wasStopped = outcome === "approved" && (verdict === "rejected" || verdict === "abstained");
  return OUTCOMES[outcome] + (wasStopped ? `, then ${verdict}` : "");
}

export function eventSections(report: PeriodReport): ReportSection[] {
  const { period, subject, members } = report;
  const time = (at: string): string => timeIn(report, at);
  const isGroup = subject.kind === "group";
  function endOf({ ending }: Stoppage): string {
    if (!ending) return period.hasEnded ? "Not in this period" : "Not yet";
    return `${time(ending.at)}, ${ENDINGS[ending.how]}${ending.by ? ` by ${withNote(ending.by, ending.note)}` : ""}`;
  }
  const owner = ({ owner }: Stoppage): string => nameOf(owner);
  const ended = { Ended: endOf, "Time counted": ({ lengthMs }: Stoppage) => lengthInWords(lengthMs) };
  const until = (to: string): string => (to > report.madeAt ? "now" : time(to));
  const sections = [
    listSection("Halts and resumes", report.halts, "Nothing was halted.", {
      Of: owner,
      Level: ({ level }) => HALT_NAMES[level],
      Began: ({ beganAt, by, note }) => `${time(beganAt)}, by ${withNote(by, note)}`,
      ...ended,
    }),
    listSection("Latches", report.latches, "No loss limit was latched.", {
      Of: owner,
      Limit: ({ code, loss, limit }) => RULES[code].label + (loss && limit ? `: ${money(loss)} against ${money(limit)}` : ""),
      Began: ({ beganAt }) => time(beganAt),
      ...ended,
    }),
    listSection("Breaks", report.breaks, "No break was recorded.", {
      At: ({ at }) => time(at),
      Account: isGroup && (({ account }) => account),
      Break: ({ kind, symbol, account }) => ({
        text: BREAK_KIND_NAMES[kind] + (symbol ? ` in ${symbol}` : ""),
        href: `/reconciliation?account=${account}&all=true`,
      }),
      Now: ({ status, acknowledgedBy: by, note }) =>
        status === "open" ? "Open" : by ? `Acknowledged by ${withNote(by, note)}` : "Closed",
    }),
    listSection("Approvals", report.approvals, "No held order was answered or ended.", {
      At: ({ at }) => time(at),
      Account: isGroup && (({ decision }) => decision.account),
      Order: ({ decision: { id, side, qty, symbol } }) => ({
        text: notesAmong(side === "sell" ? "Sell" : "Buy", qty && formatDecimal(qty), symbol).join(" "),
        href: `/decisions/${id}`,
      }),
      Outcome: outcomeOf,
      By: ({ first, by, note }) =>
        notesAmong(first && `First approval: ${withNote(first.by, first.note)}`, withNote(by, note)).join("; then ") || "–",
    }),
    listSection("Unwatched periods", report.unwatched, "None is on record.", {
      From: ({ from }) => time(from),
      To: ({ to }) => until(to),
      Length: ({ from, to }) => lengthInWords(msOf(to) - msOf(from)),
    }),
  ];
  if (!members) return sections;
  return [
    ...sections,
    listSection("Members", members, "It had no members.", {
      Account: ({ id }) => ({
        text: id,
        href: reportPath({ kind: "account", name: id }, { period: period.length, date: period.firstDay }),
      }),
      Evidence: ({ evidence }) => evidence,
      Currency: ({ currency }) => currency,
      Counted: ({ from, to }) =>
        notesAmong(from > period.from && `from ${time(from)}`, to < period.to && to <= report.madeAt && `until ${time(to)}`).join(
          " ",
        ) || "throughout",
    }),
  ];
}
