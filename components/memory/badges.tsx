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

export function StateBadges({ lapses }: { lapses: ExclusionCode[] }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1">
      {lapses.length === 0 && <Badge tone="good">Current</Badge>}
      {lapses.map((code) => (
        <Badge key={code}>{code === "after_cutoff" ? "Not yet known" : EXCLUSIONS[code].label}</Badge>
      ))}
    </span>
  );
}
