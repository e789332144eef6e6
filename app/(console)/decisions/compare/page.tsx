import { Columns2 } from "lucide-react";
import type { Metadata } from "next";
import { notFound, redirect } from "next/navigation";
import type { ReactNode } from "react";
import { ComparedDecision, Comparison } from "@/components/compare/comparison";
import { ComparisonChoices, ComparisonSearch } from "@/components/compare/comparison-picker";
import { requireViewer, type Viewer } from "@/components/data/viewer";
import { LinkButton } from "@/components/ui/button";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { symbolOf } from "@/lib/core/action";
import type { Trace } from "@/lib/features/decisions/trace/trace";

export const metadata: Metadata = { title: "Compare" };

const PARENT = { label: "Decisions", href: "/decisions" };
const CANDIDATES = 10;
const PASTED_ID = /(?:^|\/decisions\/)([0-9a-f]{24})$/;

async function Picker({ viewer, first, q }: { viewer: Viewer; first: Trace; q: string }): Promise<ReactNode> {
  const { account, proposed, events } = first.record;
  const a = proposed.decisionId;
  const symbol = symbolOf(proposed.action);
  const before = { account, cursor: String(events[0]?.seq), ...(symbol && { symbol }) };
  const lists = q
    ? [{ title: "Matches", filter: { q } }]
    : [
        { title: symbol ? `Earlier in ${symbol}` : "Just before it", filter: before },
        { title: `Latest in ${account}`, filter: { account } },
      ];
  const pages = await Promise.all(lists.map(({ filter }) => viewer.query("listDecisions", { ...filter, limit: CANDIDATES })));
  return (
    <>
      <ComparedDecision side="A" trace={first} />
      <h2 className="font-semibold text-base">Choose the decision to put beside it</h2>
      <ComparisonSearch a={a} q={q} />
      {lists.map(({ title }, index) => (
        <ComparisonChoices key={title} title={title} a={a} rows={pages[index]?.items ?? []} />
      ))}
    </>
  );
}

export default async function ComparePage({ searchParams }: RouteProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const params = await searchParams;
  const [a = "", b = "", q = ""] = ["a", "b", "q"].map((name) => [params[name]].flat()[0]?.trim().slice(0, 200));
  const pasted = PASTED_ID.exec(q)?.[1];
  if (a && pasted) redirect(`/decisions/compare?${new URLSearchParams({ a, b: pasted })}`);

  const [first, second] = await Promise.all(
    [a, b].map(async (id) => (id ? ((await viewer.query("readTrace", { id })) ?? notFound()) : null)),
  );
  return (
    <>
      <PageHeader title="Compare" parent={PARENT}>
        {first && second && (
          <div className="flex gap-1.5 print:hidden">
            <LinkButton variant="ghost" size="sm" href={`/decisions/compare?a=${b}&b=${a}`}>
              Swap
            </LinkButton>
            <LinkButton size="sm" href={`/decisions/compare?a=${a}`}>
              Choose another
            </LinkButton>
          </div>
        )}
      </PageHeader>
      <PageBody data-trace>
        {first && (second ? <Comparison a={first} b={second} /> : <Picker viewer={viewer} first={first} q={q} />)}
        {!first && (
          <EmptyState
            icon={Columns2}
            title="Nothing to compare yet"
            action={<LinkButton href="/decisions">Go to decisions</LinkButton>}
          >
            Open a decision and press Compare.
          </EmptyState>
        )}
      </PageBody>
    </>
  );
}
