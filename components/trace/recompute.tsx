"use client";

import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { useLive } from "@/components/data/use-live";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section, SectionBody } from "@/components/ui/card";
import { wordsOf } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import type { Recomputation } from "@/db/recompute";
import { OCCASION_NAMES } from "./wording";

function Result({ result: { occasion, verdict, rules, agrees, differences, failure } }: { result: Recomputation }): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <p className="flex items-center justify-between gap-2 font-medium">
        {OCCASION_NAMES[occasion]}
        <Badge tone={agrees ? "good" : "bad"}>{agrees ? "Agrees" : failure ? "Could not run" : "Differs"}</Badge>
      </p>
      {agrees && (
        <p className="text-muted">
          {wordsOf(verdict)} again{rules > 0 && ", with the same result for every rule"}.
        </p>
      )}
      {failure && <p className="wrap-anywhere text-bad">{failure}</p>}
      {differences.map(({ path, recorded, recomputed }) => (
        <p key={path} className="wrap-anywhere text-xs">
          <code className="font-semibold">{path}</code> was recorded as <code>{JSON.stringify(recorded)}</code> and now comes to{" "}
          <code>{JSON.stringify(recomputed)}</code>.
        </p>
      ))}
    </div>
  );
}

export function Recompute({ id }: { id: string }): ReactNode {
  const { data, error, isFetching, isPlaceholderData, refetch } = useLive("recompute", { id }, { enabled: false });
  const results = error || isPlaceholderData ? undefined : data;
  const button = (
    <Button size="sm" className="text-ink print:hidden" disabled={isFetching} onClick={() => refetch()}>
      <RotateCw /> Recompute
    </Button>
  );
  return (
    <Section title="Policy check" aside={button}>
      <SectionBody aria-live="polite" className="flex flex-col gap-3">
        <ErrorNotice error={error} />
        {results?.map((result) => <Result key={result.seq} result={result} />) ?? (
          <p className="text-muted">Not run yet. It runs policy again on the recorded inputs, and changes nothing.</p>
        )}
      </SectionBody>
    </Section>
  );
}
