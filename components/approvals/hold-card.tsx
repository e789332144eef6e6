"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/data/use-action";
import { useLive } from "@/components/data/use-live";
import { useViewer } from "@/components/data/viewer-context";
import { describeTerms, roundMoney } from "@/components/trace/wording";
import { Amount } from "@/components/ui/amount";
import { EvidenceBadge, HoldBadge, OrderBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { Field, Input } from "@/components/ui/field";
import { wordsOf } from "@/components/ui/format";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { SkeletonRows } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/actor";
import { dec, rounded } from "@/lib/core/decimal";
import { value } from "@/lib/core/instruments/value";
import type { HoldCard } from "@/lib/features/decisions/holds";
import { Outlook, usePreview } from "./outlook";
import { TimeLeft } from "./server-clock";

/** Not a form element, so that Enter in the note answers nothing. A refusal stays in view after the hold has ended. */
function AnswerForm({ hold, needsTwo }: { hold: HoldCard; needsTwo: boolean }): ReactNode {
  const { id, account, fingerprint, status, firstApproval } = hold;
  const { actor } = useViewer();
  const [note, setNote] = useState("");
  const { mutate, error, isPending, data: answered } = useAction("answerHold");
  const waiting = status === "waiting";
  if (!waiting && !error) return null;
  if (!can(actor, "operate", account))
    return <p className="border-line border-t p-4 text-muted">Only an operator or an admin can approve or decline.</p>;

  const answer = (approve: boolean): void =>
    mutate({ id, fingerprint, approve, note: note.trim() || undefined }, { onSuccess: () => setNote("") });
  // After an answer, the buttons wait until the card shows it. Whoever gave the first approval may then still decline.
  const busy = isPending || (answered !== undefined && !(answered.hold?.status === "waiting" && firstApproval));
  return (
    <div className="flex flex-col gap-3 border-line border-t p-4">
      {waiting && (
        <>
          <Field label="Note (optional)">
            <Input value={note} maxLength={2000} onChange={(event) => setNote(event.target.value)} />
          </Field>
          <div className="flex justify-end gap-3 max-sm:*:h-11 max-sm:*:flex-1">
            <Button disabled={busy} onClick={() => answer(false)}>
              Decline
            </Button>
            {firstApproval?.isViewers ? (
              // It keeps the place, so that Decline does not move under a second click.
              <Button disabled>You have approved</Button>
            ) : (
              <Button variant="primary" disabled={busy} aria-busy={busy} onClick={() => answer(true)}>
                {needsTwo && !firstApproval ? "Approve, first of two" : "Approve and send"}
              </Button>
            )}
          </div>
        </>
      )}
      <ErrorNotice error={error} />
    </div>
  );
}

function Terms({ hold }: { hold: HoldCard }): ReactNode {
  const { terms, price } = hold.plan;
  return (
    <div className="flex flex-col gap-4 p-4">
      <div>
        <div className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1">
          <h2 className="wrap-anywhere font-semibold text-lg max-sm:w-full">{describeTerms(terms)}</h2>
          {hold.status === "waiting" ? <TimeLeft until={hold.expiresAt} /> : <HoldBadge status={hold.status} />}
        </div>
        <p className="mt-1 text-muted">{hold.whyHeld}</p>
        {dec(hold.alsoCounted).gt(0) && (
          <p className="mt-1 text-muted">
            The threshold also counts <Amount value={roundMoney(hold.alsoCounted)} unit="money" currency={hold.currency} /> of
            entries in this symbol and side that needed no approval in the hour before.
          </p>
        )}
      </div>
      <Facts>
        <Fact label="Account">
          {hold.account} <EvidenceBadge level={hold.evidence} />
        </Fact>
        <Fact label="Agent">{hold.agent}</Fact>
        {price && (
          <Fact label="Value when held">
            <Amount value={rounded(value(hold.plan, terms.qty, price))} unit="money" currency={hold.currency} />
          </Fact>
        )}
        {hold.plan.multiplier && (
          <Fact label="Multiplier">
            <Amount value={hold.plan.multiplier} />
          </Fact>
        )}
        {terms.timeInForce && <Fact label="Time in force">{terms.timeInForce.toUpperCase()}</Fact>}
        <Fact label="Held">
          <Time value={hold.heldAt} />
        </Fact>
        <Fact label="Fingerprint">
          <code className="text-xs">{hold.fingerprint}</code>
        </Fact>
      </Facts>
      <div>
        <h3 className="mb-1 text-muted text-xs">The agent's rationale</h3>
        {hold.rationale ? (
          <blockquote className="prose-text">{hold.rationale}</blockquote>
        ) : (
          <p className="text-muted">None was given.</p>
        )}
      </div>
    </div>
  );
}

function Approvers({ hold: { status, firstApproval: first } }: { hold: HoldCard }): ReactNode {
  return (
    <section aria-label="Approvers" className="flex flex-col gap-2 border-line border-t p-4">
      {status === "waiting" && (
        <p>
          <strong className="font-medium">Two people must approve this order.</strong>{" "}
          <span className="text-muted">
            {!first
              ? "Nobody has yet. The first approval sends nothing."
              : first.isViewers
                ? "You have, so it waits for someone else."
                : "One has, and it waits for the second."}
          </span>
        </p>
      )}
      {first && (
        <p className="wrap-anywhere flex flex-wrap items-center gap-x-3 gap-y-1">
          <span>First approval by {first.by}</span>
          <Time value={first.at} className="text-muted" />
        </p>
      )}
      {first?.note && <blockquote className="prose-text">{first.note}</blockquote>}
    </section>
  );
}

/** The latest preview knows better than the hold how many people are needed, since other orders may have gone out. */
function Answering({ hold }: { hold: HoldCard }): ReactNode {
  const waiting = hold.status === "waiting";
  const { data: preview } = usePreview(hold.id, waiting);
  const needsTwo = hold.firstApproval !== null || (waiting && (preview ?? hold).approvalsNeeded === 2);
  return (
    <>
      {needsTwo && <Approvers hold={hold} />}
      {waiting ? <Outlook hold={hold} /> : <Ending hold={hold} />}
      <AnswerForm key={hold.fingerprint} hold={hold} needsTwo={needsTwo} />
    </>
  );
}

function Ending({ hold: { status, ending } }: { hold: HoldCard }): ReactNode {
  if (!ending) return null;
  return (
    <div role="status" className="flex flex-col gap-2 border-line border-t p-4">
      <p className="wrap-anywhere flex flex-wrap items-center gap-x-3 gap-y-1">
        <strong className="font-medium">
          {status === "void" ? "Ended" : wordsOf(status)}
          {ending.by && ` by ${ending.by}`}
        </strong>
        <Time value={ending.at} className="text-muted" />
        {ending.order && <OrderBadge status={ending.order} />}
      </p>
      <p className="text-muted">{ending.summary}</p>
      {ending.note && <blockquote className="prose-text">{ending.note}</blockquote>}
    </div>
  );
}

export function LiveHoldCard({ id, initial }: { id: string; initial?: HoldCard }): ReactNode {
  const { data: hold, error } = useLive("readHold", { id }, { everyMs: 1500, initialData: initial });
  if (hold === null) return <Notice tone="warn">None of your accounts has a held order with this id.</Notice>;
  if (!hold) return error ? <Notice tone="bad">{error.message}</Notice> : <SkeletonRows rows={8} />;
  return (
    <Card role="article" aria-label="Held order">
      <Terms hold={hold} />
      <Answering hold={hold} />
      <div className="flex flex-col gap-3 border-line border-t px-4 py-3">
        <Link href={`/decisions/${id}`} className="self-start font-medium text-accent hover:underline">
          Open the trace
        </Link>
        <ErrorNotice error={error} lead="This card is not updating." />
      </div>
    </Card>
  );
}
