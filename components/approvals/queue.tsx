"use client";

import clsx from "clsx";
import { Stamp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useQueryState } from "nuqs";
import { type ReactNode, useRef, useState } from "react";
import { useLive } from "@/components/data/use-live";
import { EvidenceBadge, HoldBadge } from "@/components/ui/badge";
import { Button, LinkButton } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Options, Select } from "@/components/ui/field";
import { formatAction, formatCount } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { EmptyState, NoMatchState } from "@/components/ui/states";
import type { HoldQueue, QueuedHold } from "@/lib/features/decisions/holds";
import { LiveHoldCard } from "./hold-card";
import { queueHref } from "./params";
import { TimeLeft } from "./server-clock";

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
        {hold.status === "waiting" ? (
          <span className="flex shrink-0 flex-col items-end gap-0.5">
            <TimeLeft until={hold.expiresAt} />
            {hold.approvalsOfTwo !== null && <span className="text-muted text-xs">{hold.approvalsOfTwo} of 2 approvals</span>}
          </span>
        ) : (
          <HoldBadge status={hold.status} />
        )}
      </button>
    </li>
  );
}

function AccountFilter({ queue: { accounts }, account }: { queue: HoldQueue; account?: string }): ReactNode {
  const router = useRouter();
  const counts = new Map(accounts.map((each) => [each.account, each.count]));
  const total = accounts.reduce((sum, { count }) => sum + count, 0);
  return (
    <Select
      aria-label="Account"
      value={account ?? ""}
      onChange={({ target }) => router.push(queueHref({ account: target.value }))}
    >
      <option value="">All accounts ({formatCount(total)})</option>
      <Options
        values={[...new Set([...counts.keys(), ...(account ? [account] : [])])]}
        labelOf={(id) => `${id} (${formatCount(counts.get(id) ?? 0)})`}
      />
    </Select>
  );
}

function Pages({ queue: { page, pageSize, total, holds }, account }: { queue: HoldQueue; account?: string }): ReactNode {
  if (total <= pageSize) return null;
  const before = (page - 1) * pageSize;
  const step = (label: string, to: number, exists: boolean): ReactNode =>
    exists ? (
      <LinkButton size="sm" scroll={false} href={queueHref({ account, page: to })}>
        {label}
      </LinkButton>
    ) : (
      <Button size="sm" disabled>
        {label}
      </Button>
    );
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 border-t p-2">
      <span className="mr-auto pl-2 text-muted text-xs tabular-nums">
        {formatCount(before + 1)}–{formatCount(before + holds.length)} of {formatCount(total)}
      </span>
      {step("Previous", page - 1, page > 1)}
      {step("Next", page + 1, before + pageSize < total)}
    </nav>
  );
}

/**
 * While the queue fits on a page, rows are only added at the end, and ended ones stay. A longer queue is shown as it stands, so
 * that one account's rows cannot bury another's.
 */
function rowsAfter(shown: QueuedHold[], { holds, kept, total, pageSize }: HoldQueue): QueuedHold[] {
  const rows = new Map([...shown, ...kept, ...holds].map((hold) => [hold.id, hold]));
  return total > pageSize || rows.size > 2 * pageSize ? holds : [...rows.values()];
}

interface QueueProps {
  initial: HoldQueue;
  account?: string;
  /** As the address has it. The queue may have fewer. */
  page: number;
}

/** The open card changes only by a click, so the order under the pointer is never swapped for another. */
export function Queue({ initial, account, page }: QueueProps): ReactNode {
  const [{ queue, shown, mergedAt }, setView] = useState(() => ({ queue: initial, shown: initial.holds, mergedAt: Date.now() }));
  const [chosenId, setChosenId] = useQueryState("hold");
  const [firstId, setFirstId] = useState(initial.holds[0]?.id);
  const openId = chosenId || firstId;
  const card = useRef<HTMLDivElement>(null);
  const waiting = shown.filter(({ status }) => status === "waiting");
  const params = { account, page, keep: waiting.map(({ id }) => id) };
  const { data, dataUpdatedAt, error } = useLive("listHolds", params, { everyMs: 800 });

  // When a hold ends, `keep` goes back to a value whose cached answer still has it waiting. Only newer answers count.
  if (data && dataUpdatedAt > mergedAt) {
    setView({ queue: data, shown: rowsAfter(shown, data), mergedAt: dataUpdatedAt });
    if (!firstId) setFirstId(data.holds[0]?.id);
  }

  function open(id: string): void {
    setChosenId(id);
    card.current?.scrollIntoView({ block: "nearest" });
  }

  const failure = error && <Notice tone="bad">The queue is not updating. {error.message}</Notice>;
  if (!openId) {
    if (failure) return failure;
    return account ? (
      <NoMatchState
        title={`Nothing is waiting in ${account}`}
        action={<LinkButton href="/approvals">Show all accounts</LinkButton>}
      >
        An order of this account appears here as soon as it is held.
      </NoMatchState>
    ) : (
      <EmptyState icon={Stamp} title="Nothing is waiting">
        An order at or above a mandate's <code>approvalNotional</code> appears here as soon as it is held.
      </EmptyState>
    );
  }
  const clear = (
    <Button size="sm" variant="ghost" className="-my-2" onClick={() => setView({ queue, shown: waiting, mergedAt })}>
      Clear ended
    </Button>
  );
  const spread = !account && queue.accounts.length > 1 ? ` in ${formatCount(queue.accounts.length)} accounts` : "";
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[21rem_minmax(0,46rem)]">
      <div ref={card} className="scroll-mt-16 lg:order-last">
        <LiveHoldCard key={openId} id={openId} />
      </div>
      <div className="flex flex-col gap-3">
        <AccountFilter queue={queue} account={account} />
        <Section title={`${formatCount(queue.total)} waiting${spread}`} aside={waiting.length < shown.length && clear}>
          <ul aria-label="Held orders" className="max-h-[65vh] divide-y divide-line overflow-y-auto">
            {shown.map((hold) => (
              <QueueRow key={hold.id} hold={hold} current={hold.id === openId} onOpen={() => open(hold.id)} />
            ))}
          </ul>
          <Pages queue={queue} account={account} />
        </Section>
        {failure}
      </div>
    </div>
  );
}
