"use client";

import type { ReactNode } from "react";
import { type Ask, NoteField, useActionDialog } from "@/components/data/action-dialog";
import { useLive } from "@/components/data/use-live";
import { useViewer } from "@/components/data/viewer-context";
import { HALT_EFFECTS, HALT_TITLES, toneOfStop } from "@/components/halts/wording";
import { EvidenceBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { PaddedSection, Section } from "@/components/ui/card";
import { Fact } from "@/components/ui/facts";
import { Notice, OutOfDate } from "@/components/ui/notice";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/actor";
import { grossOf } from "@/lib/core/groups/totals";
import { counted } from "@/lib/core/wording";
import type { GroupDetail } from "@/lib/features/fund/read-group";
import { AgainstLimit, DoubtNote, GroupBadges, LossAgainstLimit, Money, POLL_MS, Warnings, Withheld } from "./figures";
import { GroupRoom } from "./group-room";

function Stops({ group: { halt, haltedBy, latches, dailyLossUntil, warnings } }: { group: GroupDetail }): ReactNode {
  return (
    <>
      {halt && haltedBy && (
        <Notice tone={toneOfStop(halt)}>
          {HALT_TITLES[halt]} by {haltedBy.by} at <Time value={haltedBy.at} />. {HALT_EFFECTS[halt]}
          {haltedBy.note && <span className="block whitespace-pre-wrap">Note: {haltedBy.note}</span>}
        </Notice>
      )}
      {latches.dailyLoss && dailyLossUntil && (
        <Notice tone="bad">
          The daily loss limit was passed. No member may enter until <Time value={dailyLossUntil} />.
        </Notice>
      )}
      {latches.drawdown && (
        <Notice tone="bad">The drawdown limit was passed. No member may enter until the group is resumed.</Notice>
      )}
      <Warnings warnings={warnings} />
    </>
  );
}

function UnreadMembers({ group, ask }: { group: GroupDetail; ask: Ask }): ReactNode {
  const { name, version, accounts, limits, unread } = group;
  const mayEdit = can(useViewer().actor, "operate") && limits !== null;
  if (unread.length === 0) return null;
  const takeOut = (account: string): void =>
    ask({
      title: `Take ${account} out of ${name}?`,
      description: `This saves version ${version + 1}. The group's limits, halt and latches stop binding ${account}, and what it holds stops counting toward them.`,
      body: <NoteField />,
      confirm: "Take it out",
      danger: true,
      action: "setGroup",
      input: ({ note }) => ({
        group: name,
        accounts: accounts.filter((id) => id !== account),
        limits,
        note,
        expectedVersion: version,
      }),
    });
  return (
    <Section title="Unread members" aside="The other members' entries abstain until each is read or taken out">
      <ul className="max-h-64 divide-y overflow-y-auto">
        {unread.map(({ account, readAt }) => (
          <li key={account} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 py-2">
            <TextLink href={`/accounts/${account}`} className="wrap-anywhere font-medium">
              {account}
            </TextLink>
            <span className="mr-auto text-muted">
              No fresh, reconciled read since {readAt ? <Time value={readAt} /> : "it joined"}
            </span>
            {mayEdit && (
              <Button size="sm" aria-label={`Take out ${account}`} onClick={() => takeOut(account)}>
                Take out
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Figures({ group }: { group: GroupDetail }): ReactNode {
  const { figures, limits, currency } = group;
  if (!figures || !limits) {
    return (
      <PaddedSection title="Room that is left" aside={<GroupBadges group={group} />}>
        <GroupRoom group={group} />
        <p className="wrap-anywhere text-muted text-xs">
          It binds your {group.accounts.length === 1 ? "account" : "accounts"} {group.accounts.join(", ")}. Only someone who has
          every member sees its limits and totals, or can change it.
        </p>
      </PaddedSection>
    );
  }
  const aside = (
    <span className="flex flex-wrap items-center gap-1">
      <span className="mr-1">{counted(figures.size, "member")}</span>
      {figures.evidence.map((level) => (
        <EvidenceBadge key={level} level={level} />
      ))}
      <GroupBadges group={group} />
    </span>
  );
  return (
    <PaddedSection title="Now" aside={aside}>
      <dl className="grid grid-cols-2 gap-x-6 gap-y-3 md:grid-cols-4 xl:grid-cols-7">
        <Fact label="Equity">
          <Money value={figures.equity} currency={currency} />
        </Fact>
        <Fact label="Day's result">
          {figures.dayResult === null ? <Withheld /> : <Money value={figures.dayResult} currency={currency} isResult />}
        </Fact>
        <Fact label="Long">
          <Money value={figures.long} currency={currency} />
        </Fact>
        <Fact label="Short">
          <Money value={figures.short} currency={currency} />
        </Fact>
        <Fact label="Gross exposure">
          <AgainstLimit value={grossOf(figures)} limit={limits.maxGrossExposure} />
        </Fact>
        <Fact label="Daily loss">
          {figures.dayResult === null ? (
            <Withheld />
          ) : (
            <LossAgainstLimit result={figures.dayResult} limit={limits.maxDailyLoss} />
          )}
        </Fact>
        <Fact label="Drawdown">
          {figures.drawdown === null ? <Withheld /> : <AgainstLimit value={figures.drawdown} limit={limits.maxDrawdown} />}
        </Fact>
      </dl>
      <DoubtNote doubts={figures.doubts} />
      <p className="text-muted text-xs">
        The day starts at midnight in {limits.timezone}. Deposits, withdrawals, joining and leaving are no gain or loss.
        {limits.par && ` ${limits.par.join(", ")} count one for one.`}
      </p>
    </PaddedSection>
  );
}

export function GroupStatus({ initial }: { initial: GroupDetail }): ReactNode {
  const { data, error } = useLive("readGroup", { group: initial.name }, { everyMs: POLL_MS, initialData: initial });
  const [dialog, ask] = useActionDialog();
  if (data === null) return <Notice tone="warn">None of your accounts is in this group any more.</Notice>;
  const group = data ?? initial;
  return (
    <>
      <OutOfDate error={error} />
      <Stops group={group} />
      <UnreadMembers group={group} ask={ask} />
      <Figures group={group} />
      {dialog}
    </>
  );
}
