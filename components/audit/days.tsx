import Link from "next/link";
import type { ReactNode } from "react";
import { Nothing } from "@/components/accounts/notes";
import { Section } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { AuditStatus } from "@/lib/features/audit/signing/status";
import { Hash } from "./hash";

export function Days({ status: { days, olderDays }, paged }: { status: AuditStatus; paged: boolean }): ReactNode {
  const pager = (paged || olderDays) && (
    <>
      {paged && (
        <Link href="/audit" scroll={false} className="underline">
          Newest
        </Link>
      )}
      {olderDays && (
        <Link href={`/audit?before=${olderDays}`} scroll={false} className="underline">
          Older
        </Link>
      )}
    </>
  );
  return (
    <Section title="Sealed days" aside={pager}>
      {days.length === 0 ? (
        <Nothing>{paged ? "No day before this was sealed." : "None yet. A day gets its signed root after midnight UTC."}</Nothing>
      ) : (
        <Table label="Sealed days" className="whitespace-nowrap">
          <thead>
            <Row>
              <HeadCell>Day (UTC)</HeadCell>
              <HeadCell numeric>Events</HeadCell>
              <HeadCell>Root</HeadCell>
              <HeadCell>Root before</HeadCell>
              <HeadCell>Signed</HeadCell>
            </Row>
          </thead>
          <tbody>
            {days.map(({ day, firstSeq, seq, root, prevRoot, signedAt }) => (
              <Row key={day}>
                <Cell className="tabular-nums">{day}</Cell>
                <Cell numeric>{`${firstSeq} to ${seq}`}</Cell>
                <Cell>
                  <Hash value={root} />
                </Cell>
                <Cell>
                  <Hash value={prevRoot} />
                </Cell>
                <Cell>
                  <Time value={signedAt} />
                </Cell>
              </Row>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}
