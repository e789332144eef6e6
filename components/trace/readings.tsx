import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import type { Readings, TracedCall } from "@/lib/features/decisions/trace/readings";
import { TextBlock } from "./text-block";
import { formatBytes } from "./wording";

function Call({ call }: { call: TracedCall }): ReactNode {
  const hasArguments = call.args !== "{}";
  return (
    <details className="group border-b last:border-b-0">
      <summary className="flex cursor-pointer list-none flex-wrap items-center gap-x-2 px-3 py-1.5">
        <ChevronRight aria-hidden className="size-3.5 shrink-0 text-muted group-open:rotate-90" />
        <code className="wrap-anywhere text-xs">{call.tool}</code>
        <code className="min-w-0 flex-1 truncate text-muted text-xs max-sm:invisible">{hasArguments && call.args}</code>
        {call.refusedAs && <Badge tone="bad">Refused</Badge>}
        {call.inSnapshot && <Badge>In the snapshot seen</Badge>}
        <span className="text-muted text-xs">
          <Time value={call.at} />
        </span>
      </summary>
      <div className="flex flex-col gap-1.5 px-3 pb-3">
        {hasArguments && (
          <>
            <h3 className="text-muted text-xs">Arguments</h3>
            <TextBlock>{call.args}</TextBlock>
          </>
        )}
        <h3 className="text-muted text-xs">
          {call.refusedAs ? `Refused by the proxy: ${call.refusedAs}` : `Reply, ${formatBytes(call.replyBytes)}`}
          {!call.isWhole && ", shown in part"}
        </h3>
        <TextBlock>{call.isWhole ? call.reply : `${call.reply}…`}</TextBlock>
      </div>
    </details>
  );
}

/** Only an agent behind a proxy makes reading calls. */
export function ReadingCalls({ readings: { calls, isCut } }: { readings: Readings }): ReactNode {
  if (calls.length === 0) return null;
  const title = calls.some(({ refusedAs }) => refusedAs) ? "What the agent read and tried" : "What the agent read";
  return (
    <Section title={title} aside={`${calls.length} ${calls.length === 1 ? "call" : "calls"}`}>
      {isCut && <SectionBody className="border-b text-muted">Earlier calls are in the log, and not shown here.</SectionBody>}
      {calls.map((call) => (
        <Call key={call.seq} call={call} />
      ))}
    </Section>
  );
}
