import type { ReactNode } from "react";
import { LinkButton } from "@/components/memory/pager";
import { ChoiceLinks } from "@/components/overview/choice-links";
import { Amount } from "@/components/ui/amount";
import { Section, SectionBody } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { NoMatchState } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import type { Trade } from "@/lib/core/trade";
import { counted } from "@/lib/core/wording";
import type { TradePage } from "@/lib/features/history/report/list-trades";
import type { TradesParams } from "@/lib/features/history/report/params";
import { TRADE_GROUPS } from "@/lib/features/history/report/selection";
import { hourLabel } from "@/lib/features/history/report/wording";
import { ReportMoney } from "./figures";
import { tradesHref } from "./links";
import { TradeTable } from "./trade-table";

const GROUP_CHOICES = [undefined, "winners", "losers", "sized_up_after_streak"] as const;

/** What a row of the table leaves out or rounds. */
function TradeDetails({ trade }: { trade: Trade }): ReactNode {
  const texts = Object.entries({
    Strategy: trade.strategy,
    Confidence: trade.confidence?.toString(),
    Regime: trade.context?.regime,
    Tags: trade.tags?.join(", "),
    Market: trade.context?.text,
    Reasoning: trade.reasoning,
    Reflection: trade.reflection,
  }).filter(([, value]) => value);
  return (
    <Section title="Details">
      <SectionBody>
        <Facts>
          <Fact label="Opened">{trade.openedAt ? <Time value={trade.openedAt} /> : "Not stated"}</Fact>
          <Fact label="Closed">
            <Time value={trade.closedAt} />
          </Fact>
          <Fact label="Peak position">
            <Amount value={trade.peakQty} />
          </Fact>
          <Fact label="Exact net">
            <Amount value={trade.net} unit="money" currency={trade.currency} />
          </Fact>
          {Object.entries(trade.otherFees ?? {}).map(([currency, fee]) => (
            <Fact key={currency} label={`Fees in ${currency}, not in the net`}>
              <Amount value={fee} unit="money" currency={currency} />
            </Fact>
          ))}
          {texts.map(([label, value]) => (
            <Fact key={label} label={label}>
              {value}
            </Fact>
          ))}
        </Facts>
      </SectionBody>
    </Section>
  );
}

function selectionWords({ group, symbol, hour, trade }: TradesParams): string[] {
  return [
    group && TRADE_GROUPS[group].label,
    symbol,
    hour !== undefined && `Entered in the hour from ${hourLabel(hour)}`,
    trade && "One trade",
  ].filter((words) => typeof words === "string");
}

export function TradeList({ params, view }: { params: TradesParams; view: TradePage }): ReactNode {
  const { rows, total, page, pages, currencies } = view;
  const currency = view.currency ?? "";
  const hrefWith = (change: Partial<TradesParams>): string =>
    tradesHref({ ...params, currency, page: undefined, trade: undefined, ...change });
  const words = selectionWords(params);
  const showAll = <LinkButton href={tradesHref({ account: params.account })}>Show all trades</LinkButton>;
  const totals = (
    <span>
      {counted(total.trades, "trade")}, net <ReportMoney value={total.net} currency={currency} />
    </span>
  );
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <ChoiceLinks
          label="Which trades"
          choices={GROUP_CHOICES.map((group) => ({
            label: group ? TRADE_GROUPS[group].label : "All",
            href: hrefWith({ group }),
            chosen: group === params.group && !params.trade,
          }))}
        />
        <ChoiceLinks
          label="Order"
          choices={[
            { label: "Newest first", href: hrefWith({ order: undefined }), chosen: params.order !== "worst" },
            { label: "Worst first", href: hrefWith({ order: "worst" }), chosen: params.order === "worst" },
          ]}
        />
        {currencies.length > 1 && (
          <ChoiceLinks
            label="Currency"
            choices={currencies.map((name) => ({ label: name, href: hrefWith({ currency: name }), chosen: name === currency }))}
          />
        )}
        {words.length > 0 && rows.length > 0 && showAll}
      </div>
      <Section title={words.join(" · ") || "All trades"} aside={totals}>
        {rows.length > 0 ? (
          <TradeTable rows={rows} />
        ) : (
          <NoMatchState title="No trade matches" action={showAll}>
            The account has closed trades, but none of this kind in {currency}.
          </NoMatchState>
        )}
        {pages > 1 && (
          <nav aria-label="Pages of trades" className="flex items-center justify-end gap-2 border-t p-2">
            <span className="text-muted text-xs">
              Page {page} of {pages.toLocaleString("en-US")}
            </span>
            {page > 1 && <LinkButton href={hrefWith({ page: page - 1 })}>Previous</LinkButton>}
            {page < pages && <LinkButton href={hrefWith({ page: page + 1 })}>Next</LinkButton>}
          </nav>
        )}
      </Section>
      {params.trade && rows[0] && <TradeDetails trade={rows[0]} />}
    </>
  );
}
