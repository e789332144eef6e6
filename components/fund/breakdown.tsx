"use client";

import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { Nothing, Section } from "@/components/ui/card";
import { formatCount } from "@/components/ui/format";
import { OutOfDate } from "@/components/ui/notice";
import { PageLinks } from "@/components/ui/page-links";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import type { AccountRow, AssetRow, Breakdown } from "@/lib/features/fund/breakdown";
import type { BreakdownParams } from "@/lib/features/fund/params";
import { FigureTable } from "./figure-table";
import { AgainstLimit, Caveat, DoubtNote, LossAgainstLimit, Money, POLL_MS } from "./figures";
import { type FundAddress, fundHref } from "./fund-params";

const ACCOUNTS_ANCHOR = "by-account";

function AssetTable({ assets, address, inGroup }: { assets: AssetRow[]; address: FundAddress; inGroup: boolean }): ReactNode {
  if (assets.length === 0) return <Nothing>Nothing is held, and no entry is open.</Nothing>;
  const side = (key: "long" | "short") => (row: AssetRow) =>
    inGroup ? <AgainstLimit value={row[key]} limit={row.limit} /> : <Money value={row[key]} />;
  return (
    <FigureTable
      label="By asset"
      items={assets}
      keyOf={({ asset }) => asset}
      columns={[
        {
          head: "Asset",
          cell: ({ asset, holders, unpriced }) => (
            <>
              <span className="wrap-anywhere mr-1 font-medium">{asset}</span>{" "}
              {holders > 0 && (
                <TextLink href={`${fundHref({ ...address, asset, accountPage: 1 })}#${ACCOUNTS_ANCHOR}`} className="text-xs">
                  in {formatCount(holders)} {holders === 1 ? "account" : "accounts"}
                </TextLink>
              )}
              <DoubtNote doubts={{ unpriced }} />
            </>
          ),
        },
        { head: "Long", numeric: !inGroup, cell: side("long") },
        { head: "Short", numeric: !inGroup, cell: side("short") },
      ]}
    />
  );
}

function AccountName({ account, doubts: { unread, unpriced, unexplained } }: AccountRow): ReactNode {
  return (
    <>
      <TextLink href={`/accounts/${account}`} className="wrap-anywhere font-medium">
        {account}
      </TextLink>
      {unread && (
        <Caveat>
          Not read{" "}
          {unread.since ? (
            <>
              since <Time value={unread.since} />
            </>
          ) : (
            "yet"
          )}
        </Caveat>
      )}
      {unpriced.length > 0 && <Caveat>No current price for {unpriced.join(", ")}</Caveat>}
      {unexplained && <Caveat>An unexplained fall of cash counts as a loss</Caveat>}
    </>
  );
}

function AccountTable({ accounts, asset }: { accounts: AccountRow[]; asset: string | null }): ReactNode {
  if (accounts.length === 0)
    return <Nothing>{asset === null ? "There are no accounts here." : `No account holds ${asset}.`}</Nothing>;
  const side = (key: "long" | "short") => (row: AccountRow) => <Money value={row.equity === null ? null : row[key]} />;
  const of = asset === null ? "" : ` ${asset}`;
  return (
    <FigureTable
      label="By account"
      items={accounts}
      keyOf={({ account }) => account}
      columns={[
        { head: "Account", cell: (row) => <AccountName {...row} /> },
        { head: "Equity", numeric: true, cell: ({ equity, currency }) => <Money value={equity} currency={currency} /> },
        { head: "Day's result", numeric: true, cell: ({ dayResult }) => <Money value={dayResult} isResult /> },
        { head: `Long${of}`, numeric: true, cell: side("long") },
        { head: `Short${of}`, numeric: true, cell: side("short") },
        { head: "Daily loss", cell: (row) => <LossAgainstLimit result={row.dayResult} limit={row.dailyLossLimit} /> },
        {
          head: "Gross exposure",
          cell: (row) =>
            row.equity === null ? <Money value={null} /> : <AgainstLimit value={row.gross} limit={row.grossLimit} />,
        },
      ]}
    />
  );
}

interface BreakdownProps {
  params: BreakdownParams;
  address: FundAddress;
  currency: string;
  initial: Breakdown;
}

export function ExposureBreakdown({ params, address, currency, initial }: BreakdownProps): ReactNode {
  const { data = initial, error } = useLive("readBreakdown", params, { everyMs: POLL_MS, initialData: initial });
  const { assets, accounts, unread } = data;
  const inGroup = "group" in params.scope;
  const assetsAside = (
    <>
      <span>Positions and open entries, in {currency}</span>
      <PageLinks {...assets} hrefOf={(assetPage) => fundHref({ ...address, assetPage })} />
    </>
  );
  const accountsAside = (
    <>
      {params.asset === null ? (
        <span>Against each account's own limits</span>
      ) : (
        <TextLink href={fundHref({ ...address, asset: null, accountPage: 1 })} scroll={false}>
          Show all assets
        </TextLink>
      )}
      <PageLinks {...accounts} hrefOf={(accountPage) => fundHref({ ...address, accountPage })} />
    </>
  );
  return (
    <>
      <OutOfDate error={error} />
      <Section title="By asset" aside={assetsAside}>
        {unread > 0 && (
          <div className="border-b px-3 py-2">
            <DoubtNote doubts={{ unread }} />
          </div>
        )}
        <AssetTable assets={assets.items} address={address} inGroup={inGroup} />
      </Section>
      <Section id={ACCOUNTS_ANCHOR} title={inGroup ? "By member" : "By account"} aside={accountsAside}>
        <AccountTable accounts={accounts.items} asset={params.asset} />
      </Section>
    </>
  );
}
