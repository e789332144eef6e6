import Link from "next/link";
import type { ReactNode } from "react";
import { Swatch, TONE_COLOURS } from "@/components/charts/chart-parts";
import { Section } from "@/components/ui/card";
import { formatCount, wordsOf } from "@/components/ui/format";
import { DataTable } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import { RULES } from "@/lib/core/rules";
import { STAGES, type Stage } from "@/lib/core/verdict";
import type { UntradedOutcome } from "@/lib/features/decisions/counts/untraded";
import type { WhyNot, WhyNotParams } from "@/lib/features/decisions/counts/why-not";
import { type WhyNotScope, whyNotHref } from "./params";

const MEANINGS: Record<Stage, string> = {
  mandate: "Outside what the account may do",
  state: "The agent's view was stale or uncertain",
  memory: "What it recalled could not be used",
  model: "The model chose not to trade, or gave an unusable order",
  policy: "Past a risk limit, or not approved",
  execution: "The venue could not take it",
};

const COLOURS: Record<UntradedOutcome, string> = {
  abstained: TONE_COLOURS.doubt,
  rejected: TONE_COLOURS.bad,
  no_trade: TONE_COLOURS.neutral,
  not_placed: TONE_COLOURS.warn,
};

const stageHref = ({ account, evidence, range }: WhyNotScope, stage?: Stage, outcome?: UntradedOutcome, page = 1): string =>
  whyNotHref({ account, evidence, range, stage, outcome, page: page > 1 ? String(page) : null });

export function Stages({ view: { stages, sampled, verdicts }, scope }: { view: WhyNot; scope: WhyNotScope }): ReactNode {
  const most = Math.max(1, ...stages.map(({ n }) => n));
  const total = verdicts.reduce((sum, { n }) => sum + n, 0);
  const basis = total > sampled ? `the newest ${formatCount(sampled)} of ${formatCount(total)}` : `all ${formatCount(sampled)}`;
  return (
    <Section title="Where trades were lost" aside={`Over ${basis} decisions, each counted once`}>
      <ol className="grid grid-cols-2 gap-px bg-line sm:grid-cols-3 xl:grid-cols-6">
        {STAGES.map((stage) => {
          const lost = stages.filter((row) => row.stage === stage && row.n > 0);
          return (
            <li key={stage} aria-label={wordsOf(stage)} className="flex flex-col gap-2 bg-canvas p-3">
              <div>
                <h3 className="font-semibold">{wordsOf(stage)}</h3>
                <p className="min-h-8 text-muted text-xs">{MEANINGS[stage]}</p>
              </div>
              {lost.length === 0 && <p className="py-1 text-muted">None lost</p>}
              {lost.map(({ outcome, n }) => (
                <Link
                  key={outcome}
                  href={stageHref(scope, stage, outcome)}
                  scroll={false}
                  prefetch={false}
                  className="-mx-1 rounded-md p-1 hover:bg-hover"
                >
                  <span className="flex items-center gap-1.5">
                    <Swatch colour={COLOURS[outcome]} /> {wordsOf(outcome)}{" "}
                    <span className="ml-auto font-semibold text-base tabular-nums">{formatCount(n)}</span>
                  </span>
                  <span
                    className="mt-1 block h-1 min-w-1 rounded-full"
                    style={{ width: `${(n / most) * 100}%`, background: COLOURS[outcome] }}
                  />
                </Link>
              ))}
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

export function StageDecisions({
  chosen,
  scope,
  params,
}: Pick<WhyNot, "chosen"> & { scope: WhyNotScope; params: WhyNotParams }): ReactNode {
  const { stage, outcome, page } = params;
  if (!stage || !outcome) return null;
  const link = (label: string, href: string): ReactNode => (
    <Link href={href} scroll={false} className="link p-1">
      {label}
    </Link>
  );
  const aside = (
    <>
      {formatCount(chosen.total)} in all
      {page > 1 && link("Newer", stageHref(scope, stage, outcome, page - 1))}
      {chosen.more && link("Older", stageHref(scope, stage, outcome, page + 1))}
      {link("Close", stageHref(scope))}
    </>
  );
  return (
    <Section title={`${wordsOf(outcome)} at the ${stage} stage`} aside={aside}>
      <DataTable
        label="Decisions of the stage"
        className="min-w-xl"
        items={chosen.items}
        columns={[
          {
            head: "Time",
            cell: ({ id, at }) => (
              <TextLink href={`/decisions/${id}`}>
                <Time value={at} />
              </TextLink>
            ),
          },
          { head: "Account", cell: ({ account }) => account },
          { head: "Agent", cell: ({ agent }) => agent },
          {
            head: "Why",
            cell: ({ codes, orderStatus }) =>
              wordsOf(orderStatus ?? (codes.map((code) => RULES[code].failure).join("; ") || "the model chose not to trade")),
          },
        ]}
      />
    </Section>
  );
}
