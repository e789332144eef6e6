import Link from "next/link";
import type { ReactNode } from "react";
import { BreakNotice } from "@/components/audit/verification-result";
import { VerdictBadge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageBody, PageHeader } from "@/components/ui/page";
import { Time } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import type { Judged, LogEvent, Proposed } from "@/lib/core/events/events";
import { FLAGS } from "@/lib/core/memory/item";
import { FLAG_WORDING } from "@/lib/core/memory/wording";
import type { Verification } from "@/lib/features/audit/signing/format";
import type { Trace } from "@/lib/features/decisions/trace/trace";
import { DecisionProof, VerifiedMark } from "./decision-proof";
import { Exchange } from "./exchange";
import { GroupFigures } from "./groups";
import { Headline } from "./headline";
import { JudgingTabs } from "./judging-tabs";
import { ClaimsSection, Memory } from "./memory";
import { ModelPart } from "./model-part";
import { ReadingCalls } from "./readings";
import { Recompute } from "./recompute";
import { ReviewForm } from "./review-form";
import { RuleChecks } from "./rules";
import { StateComparison } from "./state-comparison";
import { reviewMarkOf, stepsOf } from "./steps";
import { Timeline } from "./timeline";
import { Toolbar } from "./toolbar";
import { Versions } from "./versions";
import { nameAction, OCCASION_NAMES } from "./wording";

type ReviewEvent = LogEvent<"decision.noted" | "decision.reviewed">;

const isReview = (event: LogEvent): event is ReviewEvent => event.type === "decision.noted" || event.type === "decision.reviewed";

function Entry({ event: { body } }: { event: ReviewEvent }): ReactNode {
  return (
    <div>
      <p className="flex flex-wrap items-baseline justify-between gap-x-2 text-muted text-xs">
        <span className="wrap-anywhere font-medium text-ink">{body.by}</span>
        <Time value={body.time} />
      </p>
      {"note" in body ? (
        <p className="prose-text">{body.note}</p>
      ) : (
        <p className="text-muted">{body.reviewed ? "Marked it reviewed." : "Removed the mark."}</p>
      )}
    </div>
  );
}

function Review({ trace: { record } }: { trace: Trace }): ReactNode {
  const mark = reviewMarkOf(record);
  const movedOn = mark && record.events.some((event) => event.seq > mark.seq && !isReview(event));
  return (
    <Section title="Review" aside={mark ? "Reviewed" : "Not reviewed"}>
      <SectionBody className="flex flex-col gap-3 empty:hidden">
        {record.events.filter(isReview).map((event) => (
          <Entry key={event.seq} event={event} />
        ))}
        {movedOn && <Notice tone="warn">More has happened to this decision since it was marked.</Notice>}
        <ReviewForm id={record.proposed.decisionId} reviewed={mark !== null} />
      </SectionBody>
    </Section>
  );
}

function leadOf({ record, target }: Trace): { tone: Tone; text: string; label: string; href: string } | null {
  if (record.hold?.status === "waiting") {
    return {
      tone: "warn",
      text: "This order is waiting for an operator.",
      label: "Open its approval",
      href: `/approvals/${record.proposed.decisionId}`,
    };
  }
  if (record.order?.status === "unknown") {
    const href = `/reconciliation?${new URLSearchParams({ account: record.account })}`;
    return { tone: "doubt", text: "The venue may or may not have this order.", label: "Open reconciliation", href };
  }
  return (
    target && {
      tone: "neutral",
      text: "This request names an earlier order.",
      label: "Open that order's trace",
      href: `/decisions/${target.id}`,
    }
  );
}

/** A link to the page where the next step happens, if there is one. */
function NextStep({ trace }: { trace: Trace }): ReactNode {
  const lead = leadOf(trace);
  if (!lead) return null;
  return (
    <Notice tone={lead.tone} className="print:hidden">
      {lead.text}{" "}
      <Link href={lead.href} prefetch={false} className="font-medium underline underline-offset-2">
        {lead.label}
      </Link>
    </Notice>
  );
}

function Judgings({ trace }: { trace: Trace }): ReactNode {
  const tabs = trace.judgings.map((judging) => ({
    label: (
      <>
        {OCCASION_NAMES[judging.judged.occasion]} <VerdictBadge verdict={judging.judged.verdict} />
      </>
    ),
    panel: (
      <>
        <StateComparison trace={trace} judging={judging} />
        <RuleChecks judged={judging.judged} currency={trace.config.currency} />
        {judging.groups.map((group) => (
          <GroupFigures key={group.name} group={group} currency={trace.config.currency} />
        ))}
      </>
    ),
  }));
  return tabs.length === 1 ? tabs[0]?.panel : <JudgingTabs key={tabs.length} tabs={tabs} />;
}

function Flags({ judged: { flags, flagDetails = [] } }: { judged: Judged }): ReactNode {
  const raised = FLAGS.filter((flag) => flags.includes(flag));
  if (raised.length === 0) return null;
  return (
    <Notice tone="warn" aria-label="Flags" className="flex flex-col gap-1">
      {raised.map((flag) => (
        <p key={flag}>
          <strong className="font-semibold">{FLAG_WORDING[flag].label}.</strong> {FLAG_WORDING[flag].meaning}{" "}
          {flagDetails.flatMap((found) => (found.flag === flag ? `“${found.detail}”` : [])).join(", ")}
        </p>
      ))}
      <p className="text-xs">A flag asks for a review. It did not change the verdict.</p>
    </Notice>
  );
}

const OVER_QUOTA =
  "The key was past its daily quota, so this exit was taken without its model text or its list of memory used. A long rationale was cut short.";

function Model({ trace: { record, model } }: { trace: Trace }): ReactNode {
  const { decisionId, model: named, overQuota } = record.proposed;
  return (
    <Section title="Model" aside={named && <span className="wrap-anywhere">{named.name}</span>}>
      {model.length === 0 && (
        <SectionBody className="text-muted">
          {overQuota ? OVER_QUOTA : named ? "The agent sent only the model's name." : "The request named no model."}
        </SectionBody>
      )}
      {model.map((text) => (
        <ModelPart key={text.hash + text.part} id={decisionId} text={text} />
      ))}
    </Section>
  );
}

function Rationale({ proposed: { rationale, action } }: { proposed: Proposed }): ReactNode {
  const text = [action.type === "no_trade" && action.reason, rationale].filter(Boolean).join("\n\n");
  return (
    <Section title="Rationale">
      <SectionBody>
        {text ? <blockquote className="prose-text">{text}</blockquote> : <p className="text-muted">None was given.</p>}
      </SectionBody>
    </Section>
  );
}

interface TraceViewProps {
  trace: Trace;
  verification: Verification;
}

export function TraceView({ trace, verification }: TraceViewProps): ReactNode {
  const { action, decisionId, time } = trace.record.proposed;
  return (
    <>
      <PageHeader title={nameAction(action, trace.config.currency)} parent={{ label: "Decisions", href: "/decisions" }}>
        <VerifiedMark verified={verification.verified} />
        <Toolbar id={decisionId} previous={trace.previous} next={trace.next} />
        <code className="hidden text-muted text-xs print:inline">{decisionId}</code>
      </PageHeader>
      <PageBody data-trace>
        <BreakNotice verification={verification} />
        <Headline trace={trace} />
        <NextStep trace={trace} />
        <Flags judged={trace.judgings[0].judged} />
        <Versions trace={trace} />
        <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[24rem_minmax(0,1fr)]">
          <div className="flex flex-col gap-4">
            <Timeline steps={stepsOf(trace)} proposedAt={time} />
            <Rationale proposed={trace.record.proposed} />
            <Recompute id={decisionId} />
            <DecisionProof id={decisionId} verification={verification} />
            <Review trace={trace} />
            <Exchange trace={trace} />
          </div>
          <div className="flex flex-col gap-4">
            <Judgings trace={trace} />
            <ReadingCalls readings={trace.readings} />
            <Memory decisionId={decisionId} memory={trace.memory} />
            <ClaimsSection memory={trace.memory} />
            <Model trace={trace} />
          </div>
        </div>
      </PageBody>
    </>
  );
}
