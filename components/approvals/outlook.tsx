"use client";

import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { getJson } from "@/components/data/fetch-route";
import { useViewer } from "@/components/data/viewer-context";
import { nameField, roundMoney } from "@/components/trace/wording";
import { Amount } from "@/components/ui/amount";
import { shortPrice } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { dec, rounded } from "@/lib/core/decimal";
import type { Unit } from "@/lib/core/verdict";
import type { HoldCard } from "@/lib/features/decisions/holds";
import type { ApprovalPreview, PreviewFigures, PreviewMargin } from "@/lib/gate/decide/preview-approval";

// Each preview reads the venue.
const PREVIEW_EVERY_MS = 10_000;

const OUTLOOKS = {
  passes: { tone: "good", title: "Approval would pass now.", next: "It is checked once more when you approve." },
  fails: { tone: "bad", title: "Approval would fail now", next: "Approving would end the hold and send nothing." },
  unchecked: { tone: "warn", title: "It cannot be checked now", next: "It keeps waiting." },
} as const;

interface FigureRow {
  label: string;
  unit: Unit;
  read(figures: Partial<PreviewFigures>): string | null | undefined;
  ifFilled?: true;
}

const marginRow = (label: string, unit: Unit, read: (margin: PreviewMargin) => string): FigureRow => ({
  label,
  unit,
  read: ({ margin }) => margin && read(margin),
  ifFilled: true,
});

const MARGIN_ROWS = [
  marginRow("Equity", "money", ({ equity }) => roundMoney(equity)),
  marginRow("Leverage", "times", ({ leverage }) => (leverage ? rounded(dec(leverage)) : "no equity")),
  marginRow("Margin used", "money", ({ marginUsed }) => roundMoney(marginUsed)),
  marginRow("Free margin", "money", ({ freeMargin }) => roundMoney(freeMargin)),
  marginRow("Liquidation price", "money", ({ liquidationPrice }) => (liquidationPrice ? shortPrice(liquidationPrice) : "none")),
];

/** Every part of a card shares the one request. Null once the hold has ended. */
export function usePreview(id: string, enabled = true): UseQueryResult<ApprovalPreview | null> {
  const { workspace } = useViewer();
  return useQuery({
    queryKey: ["previewApproval", workspace, id],
    queryFn: () => getJson<ApprovalPreview | null>(`/approvals/${id}/preview`, { workspace }),
    enabled,
    networkMode: "always",
    refetchInterval: PREVIEW_EVERY_MS,
    staleTime: PREVIEW_EVERY_MS,
  });
}

/** It keeps its height as previews arrive, because the buttons are below it. */
export function Outlook({ hold: { id, plan, currency, onMargin, firstApproval } }: { hold: HoldCard }): ReactNode {
  const { data, error } = usePreview(id);
  const preview = error ? null : data;
  const outlook = preview && OUTLOOKS[preview.outlook];
  const awaitsOther = firstApproval ? firstApproval.isViewers : preview?.approvalsNeeded === 2;
  const rows: FigureRow[] = [
    { label: "Position", unit: "qty", read: ({ position }) => position, ifFilled: true },
    { label: plan.terms.side === "buy" ? "Ask" : "Bid", unit: "money", read: ({ price }) => price },
    ...(onMargin ? MARGIN_ROWS : [{ label: `Cash (${currency})`, unit: "money", read: ({ cash }) => cash } satisfies FigureRow]),
  ];
  const after = preview && { position: preview.positionAfter, margin: preview.marginAfter };
  const figure = ({ read, unit }: FigureRow, figures: Partial<PreviewFigures> | null | undefined): ReactNode =>
    figures ? <Amount value={read(figures) ?? "unknown"} unit={unit} /> : "…";
  const hasMoved = ({ read }: FigureRow): boolean => !!preview && read(preview.proposed) !== read(preview.current);
  const moved = preview && (preview.changed.map((key) => nameField(key, onMargin)).join(", ") || "nothing");
  return (
    <div className="border-line border-t">
      <DataTable
        label="Before and after"
        className="table-fixed whitespace-nowrap max-sm:text-xs max-sm:[&_:is(td,th)]:px-2"
        items={rows}
        columns={[
          { head: "Figure", className: "whitespace-normal text-muted", cell: ({ label }) => label },
          { head: "When held", numeric: true, cell: (row) => figure(row, preview?.proposed) },
          {
            head: "Now",
            numeric: true,
            cell: (row) => (
              <span className={hasMoved(row) ? "font-medium text-warn" : undefined}>{figure(row, preview?.current)}</span>
            ),
          },
          {
            head: "If filled",
            numeric: true,
            className: "font-medium",
            cell: (row) => row.ifFilled && figure(row, after),
          },
        ]}
      />
      <div className="flex flex-col gap-2 border-line border-t px-4 py-3">
        <p className="line-clamp-2 h-8 text-muted text-xs" title={moved ?? undefined}>
          Moved since it was held: {moved ?? "…"}
        </p>
        <Notice
          role="status"
          tone={preview?.outlook === "passes" && preview.unpriced.length > 0 ? "warn" : outlook?.tone}
          className="min-h-24 sm:min-h-16"
        >
          {preview && outlook ? (
            <p>
              <strong className="font-medium">{outlook.title}</strong>
              {preview.reasons.length > 0 && `: ${preview.reasons.join(", and ")}.`}{" "}
              {awaitsOther ? "It is checked once more when the second person approves." : outlook.next}{" "}
              {preview.unpriced.length > 0 && `The figures use the last mark of ${preview.unpriced.join(", ")}. `}Checked{" "}
              <Time value={preview.at} />.
            </p>
          ) : error ? (
            `The check failed. ${error.message}`
          ) : data === null ? (
            "It is no longer waiting."
          ) : (
            "Checking it against the account as it is now…"
          )}
        </Notice>
      </div>
    </div>
  );
}
