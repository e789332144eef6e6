"use client";

import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { EvidenceBadge } from "@/components/ui/badge";
import { Nothing, Section } from "@/components/ui/card";
import { OutOfDate } from "@/components/ui/notice";
import { PageLinks } from "@/components/ui/page-links";
import { TextLink } from "@/components/ui/text-link";
import { dec, max } from "@/lib/core/decimal";
import { grossOf } from "@/lib/core/groups/totals";
import type { GroupFigures, GroupSummary } from "@/lib/core/messages/groups";
import { counted } from "@/lib/core/wording";
import type { Fund, Pool } from "@/lib/features/fund/read-fund";
import { FigureTable } from "./figure-table";
import { AgainstLimit, DoubtNote, GroupBadges, LossAgainstLimit, Money, POLL_MS, Withheld } from "./figures";
import { type FundAddress, fundHref, groupHref } from "./fund-params";
import { GroupRoom } from "./group-room";

const GROUPS_IN_BRIEF = 3;

function PoolTable({ pools }: { pools: Pool[] }): ReactNode {
  const exposure = (pool: Pool, side: "long" | "short"): ReactNode => (
    <Money value={pool.equity === null ? null : pool[side]} currency={pool.currency} />
  );
  return (
    <FigureTable
      label="Totals"
      items={pools}
      keyOf={({ evidence, currency }) => `${evidence} ${currency}`}
      columns={[
        {
          head: "Accounts",
          cell: ({ evidence, currency, accounts, doubts }) => (
            <>
              <EvidenceBadge level={evidence} />{" "}
              <TextLink href={fundHref({ path: "/fund", evidence, currency })} scroll={false}>
                {counted(accounts, "account")} in {currency}
              </TextLink>
              <DoubtNote doubts={doubts} />
            </>
          ),
        },
        { head: "Equity", numeric: true, cell: ({ equity, currency }) => <Money value={equity} currency={currency} /> },
        {
          head: "Day's result",
          numeric: true,
          cell: (pool) => <Money value={pool.dayResult} currency={pool.currency} isResult />,
        },
        { head: "Long", numeric: true, cell: (pool) => exposure(pool, "long") },
        { head: "Short", numeric: true, cell: (pool) => exposure(pool, "short") },
      ]}
    />
  );
}

/** The side of an asset that has used the largest share of its limit. */
function FullestAsset({ group: { limits }, figures }: { group: GroupSummary; figures: GroupFigures }): ReactNode {
  const uses = figures.assets.map(({ asset, long, short }) => {
    const [value, limit] = [max(dec(long), dec(short)), limits?.maxAssetExposure?.[asset] ?? "0"];
    return {
      asset,
      side: value.eq(long) ? "long" : "short",
      value,
      limit,
      share: value.eq(0) ? 0 : Number(value) / Number(limit),
    };
  });
  const [fullest] = uses.sort((a, b) => b.share - a.share);
  if (!fullest) return <span className="text-muted text-xs">No limit</span>;
  return (
    <>
      <AgainstLimit value={fullest.value} limit={fullest.limit} />
      <span className="wrap-anywhere text-muted text-xs">
        {fullest.asset}, {fullest.side}
      </span>
    </>
  );
}

function GroupName({ group }: { group: GroupSummary }): ReactNode {
  return (
    <>
      <span className="flex flex-wrap items-center gap-1">
        <TextLink href={groupHref(group.name)} className="wrap-anywhere mr-1 font-medium">
          {group.name}
        </TextLink>
        {group.figures?.evidence.map((level) => (
          <EvidenceBadge key={level} level={level} />
        ))}
        <GroupBadges group={group} />
      </span>
      {group.figures && <DoubtNote doubts={group.figures.doubts} />}
    </>
  );
}

function GroupTable({ groups }: { groups: GroupSummary[] }): ReactNode {
  const ofFigures = (cell: (figures: GroupFigures, group: GroupSummary) => ReactNode) => (group: GroupSummary) =>
    group.figures && cell(group.figures, group);
  return (
    <FigureTable
      label="Groups"
      items={groups}
      keyOf={({ name }) => name}
      columns={[
        {
          head: "Group",
          cell: (group) => <GroupName group={group} />,
        },
        {
          head: "Equity",
          numeric: true,
          cell: ofFigures(({ equity }, { currency }) => <Money value={equity} currency={currency} />),
        },
        {
          head: "Day's result",
          numeric: true,
          cell: ofFigures(({ dayResult }) => (dayResult === null ? <Withheld /> : <Money value={dayResult} isResult />)),
        },
        {
          head: "Daily loss",
          cell: ofFigures(({ dayResult }, { limits }) =>
            dayResult === null ? <Withheld /> : <LossAgainstLimit result={dayResult} limit={limits?.maxDailyLoss} />,
          ),
        },
        {
          head: "Gross exposure",
          cell: ofFigures((figures, { limits }) => <AgainstLimit value={grossOf(figures)} limit={limits?.maxGrossExposure} />),
        },
        { head: "Fullest asset", cell: ofFigures((figures, group) => <FullestAsset group={group} figures={figures} />) },
      ]}
    />
  );
}

/** A group of which the viewer lacks a member has no figures for the table's columns. */
function GroupList({ groups }: { groups: GroupSummary[] }): ReactNode {
  const whole = groups.filter(({ figures }) => figures);
  return (
    <div className="divide-y">
      {whole.length > 0 && <GroupTable groups={whole} />}
      {groups
        .filter(({ figures }) => !figures)
        .map((group) => (
          <div key={group.name} className="grid items-start gap-2 px-3 py-2 md:grid-cols-[1fr_3fr]">
            <GroupName group={group} />
            <GroupRoom group={group} />
          </div>
        ))}
    </div>
  );
}

/** With no address it is the top of the overview: one section, with the first few groups. */
export function FundSummary({ initial, address }: { initial: Fund; address?: FundAddress }): ReactNode {
  const params = { groupPage: address?.groupPage ?? 1 };
  const { data = initial, error } = useLive("readFund", params, { everyMs: POLL_MS, initialData: initial });
  const { pools, groups } = data;
  if (!address) {
    const link = groups.total > GROUPS_IN_BRIEF ? `All ${groups.total} groups` : "Exposure and curves";
    return (
      pools.length > 0 && (
        <Section title="Fund" aside={<TextLink href="/fund">{link}</TextLink>}>
          <OutOfDate error={error} />
          <PoolTable pools={pools} />
          {groups.total > 0 && (
            <div className="border-t">
              <GroupList groups={groups.items.slice(0, GROUPS_IN_BRIEF)} />
            </div>
          )}
        </Section>
      )
    );
  }
  return (
    <>
      <OutOfDate error={error} />
      <Section title="Totals" aside="Each account counts its own trading day, net of transfers">
        <PoolTable pools={pools} />
      </Section>
      <Section title="Groups" aside={<PageLinks {...groups} hrefOf={(groupPage) => fundHref({ ...address, groupPage })} />}>
        {groups.total > 0 ? (
          <GroupList groups={groups.items} />
        ) : (
          <Nothing>No groups yet. A group puts one limit on the exposure or the loss of several accounts together.</Nothing>
        )}
      </Section>
    </>
  );
}
