"use client";

import clsx from "clsx";
import { Stamp } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useLive } from "@/components/data/use-live";
import { EvidenceBadge, HoldBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { formatAction } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { EmptyState } from "@/components/ui/states";
import type { QueuedHold } from "@/lib/features/decisions/holds";
import { LiveHoldCard } from "./hold-card";
import { TimeLeft } from "./server-clock";

const MAX_ROWS = 100;

function QueueRow({ hold, current, onOpen }: { hold: QueuedHold; current: boolean; onOpen(): void }): ReactNode {
  return (
    <li>
      <button
        type="button"
        aria-current={current}
        onClick={onOpen}
        className={clsx(
          "flex h-16 w-full items-center justify-between gap-3 border-l-2 px-4 text-left hover:bg-hover",
          current ? "border-accent bg-hover" : "border-transparent",
        )}
      >
        <span className="min-w-0">
          <span className="block truncate font-medium">{formatAction(hold.side, hold.qty, hold.symbol)}</span>
          <span className="mt-0.5 flex items-center gap-2 text-muted text-xs">
            <span className="truncate">{hold.account}</span>
            <EvidenceBadge level={hold.evidence} />
          </span>
        </span>
        {hold.status === "waiting" ? <TimeLeft until={hold.expiresAt} /> : <HoldBadge status={hold.status} />}
      </button>
    </li>
  );
}

/** Rows are only ever added at the end, and the open card changes only by a click, so nothing moves under the pointer. */
export function Queue({ initial }: { initial: QueuedHold[] }): ReactNode {
  const [shown, setShown] = useState(initial);
  const [openId, setOpenId] = useState(initial[0]?.id);
  const card = useRef<HTMLDivElement>(null);
  const keep = shown.filter(({ status }) => status === "waiting").map(({ id }) => id);
  const { data, dataUpdatedAt, error } = useLive("listHolds", { keep }, { everyMs: 800 });

  // When a hold ends, `keep` goes back to a value whose cached answer still has it waiting. Only newer answers count.
  const [mergedAt, setMergedAt] = useState(0);
  if (data && dataUpdatedAt > mergedAt) {
    const rows = new Map([...shown, ...data].map((hold) => [hold.id, hold]));
    setMergedAt(dataUpdatedAt);
    setShown([...rows.values()].slice(0, shown.length + MAX_ROWS - keep.length));
    if (!openId) setOpenId(data[0]?.id);
  }

  function open(id: string): void {
    setOpenId(id);
    card.current?.scrollIntoView({ block: "nearest" });
  }

  const failure = error && <Notice tone="bad">The queue is not updating. {error.message}</Notice>;
  if (!openId) {
    return (
      failure || (
        <EmptyState icon={Stamp} title="Nothing is waiting">
          An order at or above a mandate's <code>approvalNotional</code> appears here as soon as it is held.
        </EmptyState>
      )
    );
  }
  const clear = (
    <Button size="sm" variant="ghost" className="-my-2" onClick={() => setShown(shown.filter(({ id }) => keep.includes(id)))}>
      Clear ended
    </Button>
  );
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[21rem_minmax(0,46rem)]">
      <div ref={card} className="scroll-mt-16 lg:order-last">
        <LiveHoldCard key={openId} id={openId} />
      </div>
      <div className="flex flex-col gap-3">
        <Section
          title={`${keep.length}${keep.length === MAX_ROWS ? "+" : ""} waiting`}
          aside={keep.length < shown.length && clear}
        >
          <ul aria-label="Held orders" className="max-h-[75vh] divide-y divide-line overflow-y-auto">
            {shown.map((hold) => (
              <QueueRow key={hold.id} hold={hold} current={hold.id === openId} onOpen={() => open(hold.id)} />
            ))}
          </ul>
        </Section>
        {failure}
      </div>
    </div>
  );
}
