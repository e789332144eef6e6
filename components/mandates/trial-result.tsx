import { ArrowRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { nameActionWithPrices } from "@/components/trace/wording";
import { VerdictBadge } from "@/components/ui/badge";
import { wordsOf } from "@/components/ui/format";
import { Time } from "@/components/ui/time";
import type { MandateTrial, VerdictChange } from "@/lib/features/accounts/try-mandate";

function countsOf(flips: VerdictChange[]): string {
  const counts = new Map<string, number>();
  for (const { recorded, draft } of flips) {
    const name =
      recorded.verdict === draft.verdict ? `${draft.verdict} at another size` : `from ${recorded.verdict} to ${draft.verdict}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].map(([name, count]) => `${count} ${name.replaceAll("_", " ")}`).join(" · ");
}

function FlipRow({
  flip: { id, at, account, action, recorded, draft },
  currency,
}: {
  flip: VerdictChange;
  currency: string;
}): ReactNode {
  const reasons =
    draft.codes.length > 0 ? draft.codes.map(wordsOf).join(", ") : `No longer: ${recorded.codes.map(wordsOf).join(", ")}`;
  return (
    <li className="flex flex-col gap-1 px-2.5 py-2">
      <div className="flex flex-wrap justify-between gap-x-3">
        {/* Another tab, so that the draft stays. */}
        <Link
          href={`/decisions/${id}`}
          target="_blank"
          prefetch={false}
          className="wrap-anywhere font-medium text-accent hover:underline"
        >
          {account && `${account}: `}
          {nameActionWithPrices(action, currency)}
        </Link>
        <Time value={at} className="text-muted text-xs" />
      </div>
      <div className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
        <VerdictBadge verdict={recorded.verdict} />
        <ArrowRight role="img" aria-label="becomes" className="size-3" />
        <VerdictBadge verdict={draft.verdict} />
        {reasons}
        {recorded.qty && draft.qty && recorded.qty !== draft.qty && `; quantity ${draft.qty}, not ${recorded.qty}`}
      </div>
    </li>
  );
}

interface TrialResultProps {
  trial: MandateTrial;
  currency: string;
  /** What to say if nothing was judged. */
  whenNone: string;
  /** What the trial assumes. */
  children: ReactNode;
}

export function TrialResult({ trial: { judged, more, flips }, currency, whenNone, children }: TrialResultProps): ReactNode {
  if (judged === 0)
    return (
      <p role="status" className="text-muted">
        {whenNone}
      </p>
    );
  return (
    <>
      <p role="status" className="font-medium">
        {flips.length} of {more && "the newest "}
        {judged} {judged === 1 ? "decision" : "decisions"} would have gone differently.
      </p>
      {flips.length > 0 && (
        <>
          <p className="text-muted">{countsOf(flips)}</p>
          <ul aria-label="Verdicts that flip" className="max-h-80 divide-y overflow-y-auto rounded-md border">
            {flips.map((flip) => (
              <FlipRow key={flip.id} flip={flip} currency={currency} />
            ))}
          </ul>
        </>
      )}
      <p className="text-muted text-xs">{children}</p>
    </>
  );
}
