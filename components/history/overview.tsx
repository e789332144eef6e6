import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { EvidenceBadge } from "@/components/ui/badge";
import { Section } from "@/components/ui/card";
import { formatCount } from "@/components/ui/format";
import { DataTable } from "@/components/ui/table";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import type { HistoryAccount, ImportRow } from "@/lib/features/history/report/accounts";
import { reportHref } from "./address";
import { Sample } from "./figures";

export function HistoryAccounts({ accounts }: { accounts: HistoryAccount[] }): ReactNode {
  return (
    <Section title="Accounts" aside="Choose one for its loss report">
      <DataTable
        label="Accounts with a history"
        className="whitespace-nowrap"
        items={accounts}
        columns={[
          {
            head: "Account",
            cell: ({ id }) => (
              <TextLink href={reportHref({ account: id })} className="font-medium">
                {id}
              </TextLink>
            ),
          },
          { head: "Closed", numeric: true, cell: ({ id, trades }) => <Sample count={trades} of={{ account: id }} /> },
          {
            head: "Last closed",
            cell: ({ lastClosedAt }) => (lastClosedAt ? <Time value={lastClosedAt} /> : <Amount value={null} />),
          },
          { head: "Evidence", cell: ({ evidence }) => <EvidenceBadge level={evidence} /> },
        ]}
      />
    </Section>
  );
}

export function LatestImports({ imports }: { imports: ImportRow[] }): ReactNode {
  if (imports.length === 0) return null;
  return (
    <Section title="Latest imports" aside="An import that adds nothing is not recorded">
      <DataTable
        label="Latest imports"
        className="whitespace-nowrap"
        items={imports}
        columns={[
          { head: "When", cell: ({ at }) => <Time value={at} /> },
          { head: "Account", cell: ({ account }) => account },
          {
            head: "Source",
            cell: ({ format, origin }) => (
              <>
                {format} <span className="text-muted">{origin}</span>
              </>
            ),
          },
          { head: "Fills", numeric: true, cell: ({ fills }) => formatCount(fills) },
          { head: "New fills", numeric: true, cell: ({ newFills }) => formatCount(newFills) },
          { head: "New trades", numeric: true, cell: ({ newTrades }) => formatCount(newTrades) },
          { head: "Gaps", numeric: true, tooltip: ({ gaps }) => gaps.join("\n") || undefined, cell: ({ gaps }) => gaps.length },
          { head: "By", cell: ({ by }) => by },
        ]}
      />
    </Section>
  );
}
