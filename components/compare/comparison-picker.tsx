import Form from "next/form";
import Link from "next/link";
import type { ReactNode } from "react";
import { VerdictBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section, SectionBody } from "@/components/ui/card";
import { Input } from "@/components/ui/field";
import { Time } from "@/components/ui/time";
import type { DecisionRow } from "@/db/schema";

export function ComparisonSearch({ a, q }: { a: string; q: string }): ReactNode {
  return (
    <Form action="/decisions/compare" className="flex gap-2">
      <input type="hidden" name="a" value={a} />
      <Input
        type="search"
        name="q"
        defaultValue={q}
        maxLength={200}
        aria-label="Find the second decision"
        placeholder="Search, or paste a decision's address"
        className="flex-1"
      />
      <Button type="submit">Find</Button>
    </Form>
  );
}

export function ComparisonChoices({ title, a, rows }: { title: string; a: string; rows: DecisionRow[] }): ReactNode {
  const others = rows.filter(({ id }) => id !== a);
  return (
    <Section title={title}>
      {others.length === 0 && <SectionBody className="text-muted">There is no other such decision.</SectionBody>}
      {others.map(({ id, at, verdict, summary, account }) => (
        <Link
          key={id}
          href={`/decisions/compare?a=${a}&b=${id}`}
          prefetch={false}
          className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-3 py-1.5 -outline-offset-2 last:border-b-0 hover:bg-panel"
        >
          <Time value={at} className="text-muted text-xs" />
          <span className="w-24">
            <VerdictBadge verdict={verdict} />
          </span>
          <span className="min-w-0 flex-1 basis-64 truncate">{summary}</span>
          <span className="text-muted text-xs max-sm:hidden">{account}</span>
        </Link>
      ))}
    </Section>
  );
}
