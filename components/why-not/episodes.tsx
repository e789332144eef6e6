import type { ReactNode } from "react";
import { Section, SectionBody } from "@/components/ui/card";
import { formatCount, formatDuration, wordsOf } from "@/components/ui/format";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import { RULES } from "@/lib/core/rules";
import { iso, msOf } from "@/lib/core/time";
import type { WhyNot } from "@/lib/features/decisions/counts/why-not";
import { scopedHref, type WhyNotScope } from "./params";

export function AbstentionRuns({ newest, total, scope }: WhyNot["episodes"] & { scope: WhyNotScope }): ReactNode {
  const aside =
    total > newest.length ? `The newest ${newest.length} of ${formatCount(total)}` : "Runs of the same abstention by one agent";
  return (
    <Section title="Episodes" aside={aside}>
      {total === 0 ? (
        <SectionBody className="text-muted">No abstention among these decisions.</SectionBody>
      ) : (
        <Table label="Episodes" className="max-md:block">
          <thead className="max-md:hidden">
            <Row>
              {["Why", "Account", "Agent", "Start", "End"].map((name) => (
                <HeadCell key={name}>{name}</HeadCell>
              ))}
              <HeadCell numeric>Lasted</HeadCell>
              <HeadCell numeric>Decisions</HeadCell>
            </Row>
          </thead>
          <tbody className="max-md:block">
            {newest.map(({ id, account, agent, codes, start, end, count }) => {
              const filter = { account, agent, verdict: "abstained", code: codes[0], from: start, to: iso(msOf(end) + 1) };
              return (
                <Row key={id} className="grid-cols-2 items-baseline max-md:grid max-md:py-2 max-md:*:h-auto max-md:*:py-0">
                  <Cell className="col-span-2 max-md:font-medium">
                    {wordsOf(codes.map((code) => RULES[code].failure).join("; "))}
                  </Cell>
                  <Cell className="wrap-anywhere">{account}</Cell>
                  <Cell className="wrap-anywhere max-md:text-right">{agent}</Cell>
                  <Cell className="col-span-2 max-md:text-muted">
                    <Time value={start} />
                  </Cell>
                  <Cell className="max-md:hidden">
                    <Time value={end} />
                  </Cell>
                  <Cell numeric className="whitespace-nowrap max-md:text-left">
                    <span className="text-muted md:hidden">Lasted </span>
                    {count > 1 ? formatDuration(msOf(end) - msOf(start)) : "–"}
                  </Cell>
                  <Cell numeric>
                    <span className="text-muted md:hidden">Decisions</span>
                    <TextLink href={scopedHref(scope, filter)} className="inline-block min-w-6 py-0.5">
                      {formatCount(count)}
                    </TextLink>
                  </Cell>
                </Row>
              );
            })}
          </tbody>
        </Table>
      )}
    </Section>
  );
}
