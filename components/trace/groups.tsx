import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import type { JudgedGroup } from "@/lib/features/decisions/trace/group-figures";
import { ExpandableMoney } from "./money";

/** A group as the verdict found it, before this order. */
export function GroupFigures({ group, currency }: { group: JudgedGroup; currency: string }): ReactNode {
  const { name, version, othersKnown, figures } = group;
  const columns = figures.some(({ limit }) => limit !== null) ? (["used", "limit", "room"] as const) : (["room"] as const);
  const headings = { used: "Before this order", limit: "Limit", room: "Room left" };
  return (
    <Section title={`Group ${name}`} aside={<TextLink href={`/fund/${name}`}>Version {version}</TextLink>}>
      {!othersKnown && (
        <SectionBody className="text-muted">
          Another member had not been read for too long, so these figures may be out of date.
        </SectionBody>
      )}
      {figures.length === 0 ? (
        <SectionBody className="text-muted">None of its limits bears on this action.</SectionBody>
      ) : (
        <Table label={`Group ${name}`} className="max-sm:text-xs max-sm:[&_.text-right_span]:whitespace-normal">
          <thead>
            <Row>
              <HeadCell>All members</HeadCell>
              {columns.map((column) => (
                <HeadCell key={column} numeric className="max-sm:whitespace-normal">
                  {headings[column]}
                </HeadCell>
              ))}
            </Row>
          </thead>
          <tbody>
            {figures.map((figure) => (
              <Row key={figure.label}>
                <Cell className="wrap-anywhere">
                  {figure.label} {figure.latched && <Badge tone="bad">Latched</Badge>}
                </Cell>
                {columns.map((column) => (
                  <Cell key={column} numeric className="max-sm:pl-0">
                    {figure[column] !== null && <ExpandableMoney value={figure[column]} currency={currency} />}
                  </Cell>
                ))}
              </Row>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}
