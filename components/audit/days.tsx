import Link from "next/link";
import type { ReactNode } from "react";
import { Nothing, Section } from "@/components/ui/card";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { AuditStatus } from "@/lib/features/audit/signing/status";
import { Hash } from "./values";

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
      <DataTable
        label="Sealed days"
        className="whitespace-nowrap"
        items={days}
        empty={
          <Nothing>
            {paged ? "No day before this was sealed." : "None yet. A day gets its signed root after midnight UTC."}
          </Nothing>
        }
        columns={[
          { head: "Day (UTC)", className: "tabular-nums", cell: ({ day }) => day },
          { head: "Events", numeric: true, cell: ({ firstSeq, seq }) => `${firstSeq} to ${seq}` },
          { head: "Root", cell: ({ root }) => <Hash value={root} /> },
          { head: "Root before", cell: ({ prevRoot }) => <Hash value={prevRoot} /> },
          { head: "Signed", cell: ({ signedAt }) => <Time value={signedAt} /> },
        ]}
      />
    </Section>
  );
}
