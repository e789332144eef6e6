"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useLive } from "@/components/data/use-live";
import { Badge, VerdictBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { AgentCall } from "@/lib/features/access/agent-calls";

const POLL_MS = 1500;

function CallRow({ at, agent, call, decisionId, verdict, summary, refusal, isNew }: AgentCall & { isNew: boolean }): ReactNode {
  return (
    <li className="flex flex-col gap-1 border-t px-3 py-2">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <code className="wrap-anywhere font-medium text-xs">{call}</code>
        {verdict && <VerdictBadge verdict={verdict} />}
        {refusal && <Badge tone="bad">Refused</Badge>}
        {isNew && <Badge tone="info">New</Badge>}
      </div>
      <div className="flex flex-wrap justify-between gap-x-2 text-muted text-xs">
        <span className="wrap-anywhere">by {agent}</span>
        <Time value={at} />
      </div>
      {refusal && <p className="wrap-anywhere">{refusal}</p>}
      {decisionId && (
        <Link href={`/decisions/${decisionId}`} className="wrap-anywhere rounded-sm underline underline-offset-2">
          {summary}
        </Link>
      )}
    </li>
  );
}

/** Only a call made since the page opened shows that this set-up works. */
export function ArrivingCalls({ account, earlier }: { account: string; earlier: AgentCall[] }): ReactNode {
  const [openedAtSeq] = useState(earlier[0]?.seq ?? 0);
  const { data: calls = earlier, error } = useLive("listAgentCalls", { account }, { everyMs: POLL_MS, initialData: earlier });
  const arrived = calls.find(({ seq }) => seq > openedAtSeq);
  const waiting = calls.length === 0 ? "Waiting for the first call" : "Waiting for a new call";
  return (
    <Section title="Calls">
      <SectionBody className="flex flex-col gap-2">
        <p role="status" className="wrap-anywhere flex items-center gap-2 font-medium">
          <Badge tone={arrived ? "good" : "neutral"}>{arrived ? "Connected" : "Listening"}</Badge>
          {arrived ? `A call arrived from ${arrived.agent}` : waiting}
        </p>
        {!arrived && (
          <p className="text-muted">
            Your agent's calls on {account} appear here as they arrive. Listing tools does not count, nor does a call with a wrong
            key.
          </p>
        )}
        <ErrorNotice error={error} lead="New calls cannot be read:" />
      </SectionBody>
      {calls.length > 0 && (
        <ol aria-label="Latest calls">
          {calls.map((call) => (
            <CallRow key={call.seq} {...call} isNew={call.seq > openedAtSeq} />
          ))}
        </ol>
      )}
    </Section>
  );
}
