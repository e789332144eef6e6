import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { Section, SectionBody } from "@/components/ui/card";
import { can } from "@/lib/core/actor";
import type { LossReport } from "@/lib/features/history/report/loss-report";
import { AdoptForm, SuggestionReplay } from "./suggestion-controls";

/** The mandate change that matches a report's pattern, with its replay. Nothing changes until an operator adopts it. */
export async function Suggestion({ account, report }: { account: string; report: LossReport }): Promise<ReactNode> {
  const { suggestion, currency } = report;
  if (!suggestion) return null;
  const { actor, query } = await requireViewer();
  const limit = suggestion.maxSizeAfterLosses;
  return (
    <Section title="Matching limit" aside={<code>maxSizeAfterLosses</code>}>
      <SectionBody>
        <p>
          After <strong>{limit.losses} losing trades in a row</strong>, a position may be worth at most{" "}
          <strong>{limit.multiple} × the median</strong> of the account's earlier trades. Exits are never limited.
        </p>
      </SectionBody>
      <SuggestionReplay key={currency} account={account} currency={currency} limit={limit} />
      <SectionBody className="border-t">
        {can(actor, "operate") ? (
          <AdoptForm from={account} limit={limit} targets={await query("listLimitTargets", undefined)} />
        ) : (
          <p className="text-muted">Only an operator can adopt it.</p>
        )}
      </SectionBody>
    </Section>
  );
}
