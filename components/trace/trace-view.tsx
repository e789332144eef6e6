import type { ReactNode } from "react";
import { BundleButton } from "@/components/audit/bundle-button";
import { DecisionProof, VerifiedMark } from "@/components/audit/decision-proof";
import { BreakNotice } from "@/components/audit/verification-result";
import type { ServerAction } from "@/components/data/action-types";
import { SaveFixture } from "@/components/fixtures/save-fixture";
import { PageBody, PageHeader } from "@/components/ui/page-header";
import type { Verification } from "@/lib/features/audit/signing/format";
import type { Trace } from "@/lib/features/decisions/trace/trace";
import { Exchange } from "./exchange";
import { Flags } from "./flags";
import { Headline } from "./headline";
import { Judgings } from "./judgings";
import { Claims, Memory } from "./memory";
import { Model } from "./model";
import { NextStep } from "./next-step";
import { Rationale } from "./rationale";
import { ReadingCalls } from "./readings";
import { Recompute } from "./recompute";
import { Review } from "./review";
import { stepsOf } from "./steps";
import { Timeline } from "./timeline";
import { Toolbar } from "./toolbar";
import { Versions } from "./versions";
import { nameAction } from "./wording";

interface TraceViewProps {
  trace: Trace;
  verification: Verification;
  review: ServerAction<void>;
}

export function TraceView({ trace, verification, review }: TraceViewProps): ReactNode {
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
            <DecisionProof verification={verification}>
              <BundleButton id={decisionId} />
              <SaveFixture id={decisionId} />
            </DecisionProof>
            <Review trace={trace} action={review} />
            <Exchange trace={trace} />
          </div>
          <div className="flex flex-col gap-4">
            <Judgings trace={trace} />
            <ReadingCalls readings={trace.readings} />
            <Memory decisionId={decisionId} memory={trace.memory} />
            <Claims memory={trace.memory} />
            <Model trace={trace} />
          </div>
        </div>
      </PageBody>
    </>
  );
}
