import Link from "next/link";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { VerdictBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { REASONS, type ReasonCode } from "@/lib/core/reasons";
import type { Miss } from "@/lib/queries/losses";
import type { WhyNot } from "@/lib/queries/why-not";
import { countText, type Scope, scopedHref } from "./params";

/** Their limits are facts of the account or the venue, which no mandate loosens. */
const FIXED: readonly ReasonCode[] = [
  "insufficient_capital",
  "no_position",
  "below_minimum",
  "order_unresolved",
  "protective_stop",
];

function MissCell({ miss, code }: { miss: Miss | undefined; code: ReasonCode }): ReactNode {
  if (!miss) return <Cell />;
  const { id, actual, limit, percent } = miss;
  const { unit } = REASONS[code];
  return (
    <Cell numeric className="whitespace-nowrap">
      <Link href={`/decisions/${id}`} prefetch={false} className="block hover:underline">
        <Amount value={actual} unit={unit} className="font-medium" /> <span className="text-muted">against</span>{" "}
        <Amount value={limit} unit={unit} />
        {percent !== null && (
          <span className="block text-muted text-xs">
            {percent.toLocaleString("en-US", { maximumSignificantDigits: 3 })}% off the limit
          </span>
        )}
      </Link>
    </Cell>
  );
}

export function Overshoots({
  overshoots: { groups, sampled },
  scope,
}: {
  overshoots: WhyNot["overshoots"];
  scope: Scope;
}): ReactNode {
  return (
    <Section title="How far past the limit" aside={`From the newest ${countText(sampled)} decisions that the gate stopped`}>
      {groups.length === 0 ? (
        <SectionBody className="text-muted">None of them failed a limit that is a number.</SectionBody>
      ) : (
        <Table label="How far past the limit" className="min-w-3xl">
          <thead>
            <Row>
              <HeadCell>Rule</HeadCell>
              <HeadCell>Verdict</HeadCell>
              {["In sample", "Nearest", "Median", "Furthest", "Try a looser limit"].map((name) => (
                <HeadCell key={name} numeric>
                  {name}
                </HeadCell>
              ))}
            </Row>
          </thead>
          <tbody>
            {groups.map(({ verdict, code, misses }) => (
              <Row key={`${verdict} ${code}`}>
                <Cell className="font-medium">{REASONS[code].label}</Cell>
                <Cell>
                  <VerdictBadge verdict={verdict} />
                </Cell>
                <Cell numeric>
                  <Link href={scopedHref(scope, { verdict, code })} prefetch={false} className="link inline-block min-w-6 py-0.5">
                    {countText(misses.length)}
                  </Link>
                </Cell>
                <MissCell code={code} miss={misses[0]} />
                <MissCell code={code} miss={misses[Math.floor((misses.length - 1) / 2)]} />
                <MissCell code={code} miss={misses.at(-1)} />
                <Cell numeric>
                  {!FIXED.includes(code) &&
                    [...new Set(misses.map(({ account }) => account))].slice(0, 3).map((account) => (
                      <Link
                        key={account}
                        href={`/accounts/${account}/mandate`}
                        prefetch={false}
                        className="link ml-3 inline-block py-0.5"
                      >
                        {account}
                      </Link>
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
