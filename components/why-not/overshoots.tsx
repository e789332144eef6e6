import Link from "next/link";
import type { ReactNode } from "react";
import { roundMoney } from "@/components/trace/wording";
import { Amount } from "@/components/ui/amount";
import { VerdictBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { formatCount, formatDuration } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { dec } from "@/lib/core/decimal";
import { type ReasonCode, RULES } from "@/lib/core/rules";
import { DAY_MS } from "@/lib/core/time";
import type { Unit } from "@/lib/core/verdict";
import type { Miss } from "@/lib/features/decisions/counts/untraded";
import type { WhyNot } from "@/lib/features/decisions/counts/why-not";
import { scopedHref, type WhyNotScope } from "./params";

/** Short enough to scan. The trace behind the link has the exact figure. */
function Figure({ value, unit }: { value: string; unit: Unit }): ReactNode {
  if (unit === "days") return formatDuration(Math.round(Number(value) * DAY_MS));
  const short = unit === "money" ? roundMoney(value) : value;
  return (
    <>
      {!dec(short).eq(value) && "≈"}
      <Amount value={short} unit={unit} />
    </>
  );
}

function MissCell({ name, miss, code }: { name: string; miss: Miss | undefined; code: ReasonCode }): ReactNode {
  if (!miss) return <Cell />;
  const { id, actual, limit, percent } = miss;
  const { unit } = RULES[code];
  return (
    <Cell numeric className="justify-between whitespace-nowrap max-md:flex max-md:w-full">
      <span className="text-muted md:hidden">{name}</span>
      <Link href={`/decisions/${id}`} prefetch={false} className="block hover:underline">
        <span className="font-medium">
          <Figure value={actual} unit={unit} />
        </span>{" "}
        <span className="text-muted">against</span> <Figure value={limit} unit={unit} />
        {percent !== null && (
          <span className="block text-muted text-xs">
            {percent.toLocaleString("en-US", { maximumSignificantDigits: 3 })}% {dec(actual).lt(limit) ? "under" : "over"}
          </span>
        )}
      </Link>
    </Cell>
  );
}

export function Overshoots({ groups, sampled, scope }: WhyNot["overshoots"] & { scope: WhyNotScope }): ReactNode {
  return (
    <Section title="How far past the limit" aside={`From the newest ${formatCount(sampled)} decisions that the gate stopped`}>
      {groups.length === 0 ? (
        <SectionBody className="text-muted">None of them failed a limit that is a number.</SectionBody>
      ) : (
        <Table label="How far past the limit" className="max-md:block">
          <thead className="max-md:hidden">
            <Row>
              <HeadCell>Rule</HeadCell>
              <HeadCell>Verdict</HeadCell>
              {["Misses", "Nearest", "Median", "Furthest", "Try a looser limit"].map((name) => (
                <HeadCell key={name} numeric>
                  {name}
                </HeadCell>
              ))}
            </Row>
          </thead>
          <tbody className="max-md:block">
            {groups.map(({ verdict, code, misses }) => (
              <Row key={`${verdict} ${code}`} className="flex-wrap items-center max-md:flex max-md:py-1.5 max-md:*:h-auto">
                <Cell className="font-medium max-md:flex-1 md:whitespace-nowrap">{RULES[code].label}</Cell>
                <Cell>
                  <VerdictBadge verdict={verdict} />
                </Cell>
                <Cell numeric>
                  <TextLink href={scopedHref(scope, { verdict, code })} className="inline-block min-w-6 py-0.5">
                    {formatCount(misses.length)}
                  </TextLink>
                </Cell>
                <MissCell name="Nearest" code={code} miss={misses[0]} />
                <MissCell name="Median" code={code} miss={misses[Math.floor((misses.length - 1) / 2)]} />
                <MissCell name="Furthest" code={code} miss={misses.at(-1)} />
                <Cell numeric className="max-md:w-full max-md:empty:hidden">
                  {RULES[code].keys.length > 0 && (
                    <span className="float-left py-0.5 text-muted md:hidden">Try a looser limit</span>
                  )}
                  {RULES[code].keys.length > 0 &&
                    [...new Set(misses.map(({ account }) => account))].slice(0, 3).map((account) => (
                      <TextLink key={account} href={`/accounts/${account}/mandate`} className="ml-3 inline-block py-0.5">
                        {account}
                      </TextLink>
                    ))}
                </Cell>
              </Row>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}
