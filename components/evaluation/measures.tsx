import type { ReactNode } from "react";
import { Section } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { type ObservedRate, type EvaluationSection as ReportSection, SYSTEMS } from "@/lib/features/research/evaluation/report";

const percent = (fraction: number): number => Math.round(fraction * 100);

/** The dot is the rate and the band its interval, on a scale from 0 to 100%. */
function RateFigure({ rate: { count, of, interval } }: { rate: ObservedRate }): ReactNode {
  if (!interval) return <span className="text-muted text-xs">None counted</span>;
  const [low, rate, high] = [percent(interval.low), percent(count / of), percent(interval.high)];
  return (
    <div className="ml-auto max-w-40">
      <div className="flex flex-col items-end justify-end gap-x-2 md:flex-row md:items-baseline">
        <span className="font-semibold">{rate}%</span>
        <span className="text-muted text-xs">
          {count}/{of} <span className="whitespace-nowrap">{`(${low}–${high}%)`}</span>
        </span>
      </div>
      <div aria-hidden className="relative mt-1 h-1.5 rounded-full bg-hover">
        <span className="absolute inset-y-0 rounded-full bg-ink/25" style={{ left: `${low}%`, right: `${100 - high}%` }} />
        <span className="absolute size-1.5 -translate-x-1/2 rounded-full bg-ink" style={{ left: `${rate}%` }} />
      </div>
    </div>
  );
}

export function Measures({ section: { title, kind, about, columns, measures } }: { section: ReportSection }): ReactNode {
  return (
    <Section title={title} aside={kind === "arm" ? "Matched arms" : "Stage"}>
      <p className="border-b px-3 py-2 text-muted">{about}</p>
      <Table label={title} className="table-fixed max-md:[&_:is(th,td)]:px-1.5">
        <thead>
          <Row>
            <HeadCell className="w-1/3 md:w-2/5">Measure</HeadCell>
            {SYSTEMS.map((system) => (
              <HeadCell key={system} numeric className="whitespace-normal!">
                {columns[system]}
              </HeadCell>
            ))}
          </Row>
        </thead>
        <tbody>
          {measures.map(({ key, label, meaning, better, rates }) => (
            <Row key={key}>
              <th scope="row" className="wrap-anywhere px-3 py-2 font-medium">
                {label}
                <span className="block font-normal text-muted text-xs">
                  {meaning}
                  {better && <span className="block">{better === "higher" ? "Higher" : "Lower"} is better.</span>}
                </span>
              </th>
              {SYSTEMS.map((system) => (
                <Cell key={system} numeric>
                  <RateFigure rate={rates[system]} />
                </Cell>
              ))}
            </Row>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
