"use client";

import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { getJson } from "@/components/data/fetch-route";
import { useViewer } from "@/components/data/viewer-context";
import { Badge, EvidenceBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Nothing, Section } from "@/components/ui/card";
import { formatAction, formatPrice, wordsOf } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import { counted } from "@/lib/core/wording";
import type { AccountRow } from "@/lib/features/accounts/list-accounts";
import type { CompletenessReport as Result } from "@/lib/features/audit/completeness/check-completeness";
import { type CompletenessGap, GAP_WORDING } from "@/lib/features/audit/completeness/find-gaps";

const GAPS_SHOWN = 50;
const TONES: Record<Result["status"], Tone> = { complete: "good", incomplete: "bad", unreadable: "warn", no_venue: "neutral" };

function Gaps({ account, gaps }: { account: string; gaps: CompletenessGap[] }): ReactNode {
  return (
    <DataTable
      label={`Differences in ${account}`}
      className="whitespace-nowrap"
      items={gaps}
      columns={[
        {
          head: "Finding",
          cell: ({ kind, decisionId }) =>
            decisionId ? (
              <Link href={`/decisions/${decisionId}`} prefetch={false} className="underline">
                {GAP_WORDING[kind]}
              </Link>
            ) : (
              GAP_WORDING[kind]
            ),
        },
        { head: "Trade", cell: ({ symbol, side, qty }) => formatAction(side, qty, symbol) },
        { head: "Price", numeric: true, cell: ({ price }) => price && formatPrice(price) },
        { head: "Time", cell: ({ at }) => at && <Time value={at} /> },
        { head: "Venue's id", className: "font-mono text-xs", cell: ({ id }) => id },
      ]}
    />
  );
}

function Findings({ result }: { result: Result }): ReactNode {
  const { account, status, message, fills, from, gaps, gapCount } = result;
  return (
    <>
      <p className="wrap-anywhere px-3 pb-2 text-muted">
        {message}{" "}
        {(status === "complete" || status === "incomplete") && (
          <>
            It lists {counted(fills, "fill")} since <Time value={from} />.
          </>
        )}
      </p>
      {gapCount > 0 && <Gaps account={account} gaps={gaps.slice(0, GAPS_SHOWN)} />}
      {gapCount > GAPS_SHOWN && (
        <Nothing>
          These are the first {GAPS_SHOWN}. <code>countersign audit completeness</code> lists more.
        </Nothing>
      )}
    </>
  );
}

function Account({ id, evidence }: AccountRow): ReactNode {
  const { workspace } = useViewer();
  // A mutation, so that the broker is asked only at a click and never by a refresh.
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: () => getJson<Result>("/audit/completeness", { workspace, account: id }),
    networkMode: "always",
  });
  return (
    <li className="border-b last:border-b-0" aria-live="polite">
      <div className="flex items-center gap-2 px-3 py-1.5">
        <span className="truncate font-medium">{id}</span>
        <EvidenceBadge level={evidence} />
        {data && <Badge tone={TONES[data.status]}>{wordsOf(data.status)}</Badge>}
        <Button size="sm" className="ml-auto" aria-label={`Compare ${id}`} disabled={isPending} onClick={() => mutate()}>
          Compare
        </Button>
      </div>
      <ErrorNotice error={error} className="mx-3 mb-2" />
      {data && <Findings result={data} />}
    </li>
  );
}

export function Completeness({ accounts }: { accounts: AccountRow[] }): ReactNode {
  return (
    <Section title="Completeness" aside="Did anything trade without a decision?">
      {accounts.length === 0 ? (
        <Nothing>No accounts yet. Once there is one, its venue's own orders and fills can be set against the log.</Nothing>
      ) : (
        <ul className="max-h-[32rem] overflow-y-auto">
          {accounts.map((account) => (
            <Account key={account.id} {...account} />
          ))}
        </ul>
      )}
    </Section>
  );
}
