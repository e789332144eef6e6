import clsx from "clsx";
import { Check as CheckIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { Badge } from "@/components/ui/badge";
import { Section, SectionBody } from "@/components/ui/card";
import { Cell, HeadCell, Row, Table } from "@/components/ui/table";
import type { Judged } from "@/lib/core/events/events";
import { type ReasonCode, RULES } from "@/lib/core/rules";
import type { Check } from "@/lib/core/rules/types";
import { ExpandableMoney } from "./money";

function RuleName({ code }: { code: ReasonCode }): ReactNode {
  return (
    <Cell className="sm:whitespace-nowrap">
      {RULES[code].label} <code className="ml-1 font-normal text-[0.6875rem] text-muted max-sm:hidden">{code}</code>
    </Cell>
  );
}

interface FigureProps {
  code: ReasonCode;
  value: string;
  passed: boolean;
  currency: string;
}

/** A failed rule's figures are never rounded: a fraction of a cent can be what failed it. */
export function CheckFigure({ code, value, passed, currency }: FigureProps): ReactNode {
  const { unit } = RULES[code];
  if (passed && unit === "money" && /^-?\d+\.\d+$/.test(value)) return <ExpandableMoney value={value} currency={currency} />;
  return <Amount value={value} unit={unit} currency={currency} />;
}

function CheckRow({ code, passed, actual, limit, inSnapshot, currency }: Check & { currency: string }): ReactNode {
  // Reaching the approval threshold is no fault of the order's.
  const failure = code === "approval_required" ? <Badge tone="warn">Reached</Badge> : <Badge tone="bad">Failed</Badge>;
  return (
    <Row className={clsx(!passed && "font-medium")}>
      <RuleName code={code} />
      <Cell numeric>
        <CheckFigure code={code} passed={passed} value={actual} currency={currency} />
        {inSnapshot && <div className="font-normal text-muted text-xs">in the snapshot seen</div>}
      </Cell>
      <Cell numeric className={clsx(passed && "text-muted")}>
        <CheckFigure code={code} passed={passed} value={limit} currency={currency} />
      </Cell>
      <Cell className="sm:w-0">
        {passed ? (
          <span className="flex items-center gap-1 text-muted text-xs">
            <CheckIcon className="size-3.5 text-good" /> Passed
          </span>
        ) : (
          failure
        )}
      </Cell>
    </Row>
  );
}

export function RuleChecks({ judged, currency }: { judged: Judged; currency: string }): ReactNode {
  const { checks, codes, circumstances } = judged;
  // The rules that gave the verdict lead, then any others that failed.
  const failed = checks
    .filter((check) => !check.passed)
    .toSorted((a, b) => Number(codes.includes(b.code)) - Number(codes.includes(a.code)));
  // A figure beside its limit says more than a yes beside a yes.
  const isWords = ({ code }: Check): number => Number(RULES[code].unit === "text");
  const passed = checks.filter((check) => check.passed).toSorted((a, b) => isWords(a) - isWords(b));
  const counts = Object.entries({
    "not passed": failed.length,
    passed: passed.length,
    "not judged": circumstances.notJudged.length,
  }).filter(([, count]) => count > 0);
  return (
    <Section title="Rules" aside={counts.map(([word, count]) => `${count} ${word}`).join(" · ")}>
      {counts.length === 0 ? (
        <SectionBody className="text-muted">No rule applies to this action.</SectionBody>
      ) : (
        <Table
          label="Rules"
          className="max-sm:text-xs max-sm:[&_.text-right_span]:whitespace-normal max-sm:[&_:is(td,th):not(:first-child)]:pl-0"
        >
          <thead>
            <Row>
              <HeadCell>Rule</HeadCell>
              <HeadCell numeric>Actual</HeadCell>
              <HeadCell numeric>Limit</HeadCell>
              <HeadCell className="max-sm:min-w-18">Result</HeadCell>
            </Row>
          </thead>
          <tbody>
            {[...failed, ...passed].map((check) => (
              <CheckRow key={check.code} {...check} currency={currency} />
            ))}
            {circumstances.notJudged.map((code) => (
              <Row key={code}>
                <RuleName code={code} />
                <Cell numeric colSpan={2} className="text-muted">
                  This account cannot show it
                </Cell>
                <Cell>
                  <Badge>Not judged</Badge>
                </Cell>
              </Row>
            ))}
          </tbody>
        </Table>
      )}
    </Section>
  );
}
