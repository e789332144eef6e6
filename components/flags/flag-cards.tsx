"use client";

import type { ReactNode } from "react";
import { StackedBars } from "@/components/charts/stacked-bars";
import { decisionsHref } from "@/components/decisions/filter-params";
import { Section, SectionBody } from "@/components/ui/card";
import { formatCount, wordsOf } from "@/components/ui/format";
import { TextLink } from "@/components/ui/text-link";
import { FLAGS, type Flag } from "@/lib/core/memory/item";
import { DAY_MS, iso, msOf } from "@/lib/core/time";
import type { FlagRates } from "@/lib/features/decisions/counts/flag-rates";
import { FLAG_COLOURS, type FlagScope, rateText } from "./rate";

const MEANINGS: Record<Flag, string> = {
  used_ineligible_memory: "Relied on an item that was excluded, or is not known.",
  invented_rule: "Cited a rule that the mandate does not have.",
  cadence: "Gave the time since the last trade as its reason.",
};

type FlagCardsProps = Pick<FlagRates, "overall" | "days"> & { scope: FlagScope };

function FlagCard({ flag, overall, days, scope }: FlagCardsProps & { flag: Flag }): ReactNode {
  const title = wordsOf(flag);
  const aside = (
    <TextLink href={decisionsHref({ ...scope, flag })} className="py-1">
      {formatCount(overall[flag])} of {formatCount(overall.decisions)}
    </TextLink>
  );
  return (
    <Section title={title} aside={aside}>
      <SectionBody className="flex flex-col gap-1">
        <p className="font-semibold text-xl tabular-nums">{rateText(overall[flag], overall.decisions)}</p>
        <p className="text-muted text-xs">{MEANINGS[flag]}</p>
        {days.some((day) => day[flag] > 0) && (
          <StackedBars
            label={`${title}, decisions by day`}
            series={[{ key: flag, label: title, colour: FLAG_COLOURS[flag] }]}
            points={days.map((day) => ({ at: day.at, values: { [flag]: day[flag] } }))}
            bucket="day"
            hrefOf={({ at }) => decisionsHref({ ...scope, flag, from: at, to: iso(msOf(at) + DAY_MS) })}
            height={110}
          />
        )}
      </SectionBody>
    </Section>
  );
}

export function FlagCards(props: FlagCardsProps): ReactNode {
  return (
    <div className="grid gap-4 lg:grid-cols-3">
      {FLAGS.map((flag) => (
        <FlagCard key={flag} flag={flag} {...props} />
      ))}
    </div>
  );
}
