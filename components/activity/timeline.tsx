import clsx from "clsx";
import { ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { Badge, EvidenceBadge, VerdictBadge } from "@/components/ui/badge";
import { LinkButton } from "@/components/ui/button";
import { Nothing, Section } from "@/components/ui/card";
import { TextLink } from "@/components/ui/text-link";
import { Time } from "@/components/ui/time";
import type { ActivityItem } from "@/lib/features/activity";
import type { Page } from "@/lib/features/activity/position";
import { type ActivityParams, activityHref } from "./params";
import { TYPE_BADGES } from "./wording";

const ROW = "grid grid-cols-[minmax(0,1fr)_auto] gap-x-3 gap-y-1 px-3 py-2 lg:grid-cols-[13.5rem_7.5rem_minmax(0,1fr)_auto]";

function Figure({ net, amount, currency }: ActivityItem): ReactNode {
  const value = net ?? amount;
  if (value === null) return null;
  return (
    <p className="max-lg:col-span-2 lg:text-right">
      {net !== null && <span className="text-muted text-xs">Net </span>}
      <Amount
        value={value}
        unit="money"
        currency={currency ?? undefined}
        className={clsx("font-medium", net?.startsWith("-") && "text-bad")}
      />
    </p>
  );
}

function Entry({ item }: { item: ActivityItem }): ReactNode {
  const { at, until, type, verdict, summary, account, group, evidence, author, note, path } = item;
  const [name, tone] = TYPE_BADGES[type];
  const whose = group === null ? account : `Group ${group}`;
  return (
    <li className={ROW}>
      <Time value={at} />
      <div>{verdict && type === "proposal" ? <VerdictBadge verdict={verdict} /> : <Badge tone={tone}>{name}</Badge>}</div>
      <div className="wrap-anywhere flex flex-col gap-1 max-lg:col-span-2">
        <p>{summary}</p>
        {note && <blockquote className="whitespace-pre-line border-line-strong border-l-2 pl-2">{note}</blockquote>}
        <p className="flex flex-wrap items-center gap-x-2 text-muted text-xs">
          {whose && <span className="font-medium">{whose}</span>}
          {evidence && <EvidenceBadge level={evidence} />}
          {author && <span>by {author}</span>}
          {until && (
            <span>
              until <Time value={until} />
            </span>
          )}
          <TextLink href={path}>{path.startsWith("/decisions/") ? "Trace" : "Open"}</TextLink>
        </p>
      </div>
      <Figure {...item} />
    </li>
  );
}

export function Timeline({
  page: { items, nextCursor },
  params,
}: {
  page: Page<ActivityItem>;
  params: ActivityParams;
}): ReactNode {
  return (
    <Section title="Timeline" aside={items.length > 0 && `${items.length} shown, newest first`}>
      {items.length === 0 ? (
        <Nothing>Nothing {params.kind && "of these kinds "}is on record for this period.</Nothing>
      ) : (
        <ol className="divide-y">
          {items.map((item) => (
            <Entry key={item.id} item={item} />
          ))}
        </ol>
      )}
      {(params.cursor || nextCursor) && (
        <nav aria-label="Paging" className="flex justify-end gap-2 border-t p-2">
          {params.cursor && (
            <LinkButton size="sm" href={activityHref({ ...params, cursor: null })}>
              <ChevronsLeft /> Newest
            </LinkButton>
          )}
          {nextCursor && (
            <LinkButton size="sm" href={activityHref({ ...params, cursor: nextCursor })}>
              Older <ChevronRight />
            </LinkButton>
          )}
        </nav>
      )}
    </Section>
  );
}
