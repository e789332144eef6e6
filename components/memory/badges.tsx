import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { wordsOf } from "@/components/ui/format";
import type { Tone } from "@/components/ui/tone";
import type { ExclusionCode, Standing } from "@/lib/core/memory/item";
import { EXCLUSIONS, STANDINGS } from "@/lib/core/memory/wording";

const TONES: Record<Standing, Tone> = { eligible: "good", contextOnly: "neutral", excluded: "bad" };

export const kindOf = ({ kind, basis }: { kind?: string | null; basis?: string | null }): string =>
  wordsOf(kind ?? `${basis} claim`);

export function StandingBadge({ standing }: { standing: Standing }): ReactNode {
  return <Badge tone={TONES[standing]}>{STANDINGS[standing].label}</Badge>;
}

/** A claim is judged for one request and may have been excluded there, so it is never shown as good to use. */
export function StateBadges({ lapses, isClaim }: { lapses: ExclusionCode[]; isClaim: boolean }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1">
      {lapses.length === 0 && (isClaim ? <Badge>Handed in</Badge> : <Badge tone="good">Current</Badge>)}
      {lapses.map((code) => (
        <Badge key={code}>{code === "after_cutoff" ? "Not yet known" : EXCLUSIONS[code].label}</Badge>
      ))}
    </span>
  );
}
