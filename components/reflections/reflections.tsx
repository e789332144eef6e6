import { Fragment, type ReactNode } from "react";
import { Money } from "@/components/history/figures";
import { NoMatchState } from "@/components/ui/states";
import { PERIOD_UNITS } from "@/lib/features/memory/reflection/period";
import type { AccountReflections } from "@/lib/features/memory/reflection/read-reflections";
import { METHOD, periodLabel, winsLabel } from "@/lib/features/memory/reflection/wording";
import { DecayTable, DriftTable } from "./comparisons";
import { Mistakes } from "./mistakes";

export function Reflections({ account, view }: { account: string; view: AccountReflections }): ReactNode {
  if (view.reflections.length === 0) {
    return (
      <NoMatchState title={`No trade closed in this ${PERIOD_UNITS[view.period.kind]}`}>
        {periodLabel(view.period)}. Choose {view.earlier ? "Earlier" : "Later"} for the nearest one with a trade.
      </NoMatchState>
    );
  }
  return (
    <>
      {view.reflections.map((reflection) => (
        <Fragment key={reflection.currency}>
          <div>
            <h2 className="font-semibold text-base">{periodLabel(view.period)}</h2>
            <p>
              Net <Money value={reflection.period.net} currency={reflection.currency} />. Won {winsLabel(reflection.period)}. Most
              losses in a row: {reflection.period.longestLosingStreak}.
            </p>
          </div>
          <DriftTable reflection={reflection} />
          <DecayTable reflection={reflection} />
          <Mistakes account={account} reflection={reflection} />
        </Fragment>
      ))}
      <p className="text-muted text-xs">{METHOD}</p>
    </>
  );
}
