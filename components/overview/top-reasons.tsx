import Link from "next/link";
import type { ReactNode } from "react";
import { decisionsHref } from "@/components/decisions/filter-params";
import { VerdictBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { wordsOf } from "@/components/ui/format";
import { REASONS } from "@/lib/core/reasons";
import type { Overview } from "@/lib/features/overview/overview";

export function TopReasons({ overview: { reasons, evidence, from } }: { overview: Overview }): ReactNode {
  const most = reasons[0]?.n;
  return (
    <Section title="Top reasons">
      {most === undefined ? (
        <SectionBody className="text-muted">No rule stopped or changed a proposal in this range.</SectionBody>
      ) : (
        <ol className="p-1">
          {reasons.map(({ code, verdict, n }) => (
            <li key={`${code} ${verdict}`}>
              <Link
                prefetch={false}
                href={decisionsHref({ evidence, verdict, code, from })}
                title={wordsOf(REASONS[code].failure)}
                className="flex h-9.5 items-center gap-3 rounded-md px-2 hover:bg-hover"
              >
                <span className="min-w-0 flex-1">
                  <span className="block truncate">{wordsOf(code)}</span>
                  <span className="mt-0.5 block h-0.5 rounded-full bg-line-strong" style={{ width: `${(n / most) * 100}%` }} />
                </span>
                <span className="w-22 shrink-0">
                  <VerdictBadge verdict={verdict} />
                </span>
                <span className="min-w-6 text-right font-medium tabular-nums">{n.toLocaleString("en-US")}</span>
              </Link>
            </li>
          ))}
        </ol>
      )}
    </Section>
  );
}
