import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { z } from "zod";
import { requireViewer } from "@/components/data/viewer";
import { MandateWorkbench } from "@/components/mandates/mandate-workbench";
import { Notice } from "@/components/ui/notice";
import { PageBody, type RouteProps } from "@/components/ui/page";
import { MANDATE_KEYS } from "@/lib/core/rules";

export const metadata: Metadata = { title: "Mandate" };

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const flat = z.union([scalar, z.array(scalar), z.record(z.string(), z.union([scalar, z.array(scalar)]))]);
const suggestionSchema = z.partialRecord(
  z.enum(MANDATE_KEYS),
  z.union([flat, z.null(), z.array(flat), z.record(z.string(), flat)]),
);

function suggestionIn(json: unknown): Record<string, unknown> | undefined {
  try {
    return suggestionSchema.parse(JSON.parse(String(json)));
  } catch {
    return undefined;
  }
}

export default async function MandatePage({ params, searchParams }: RouteProps<"id">): Promise<ReactNode> {
  const [viewer, { id: account }, { set, before }] = await Promise.all([requireViewer(), params, searchParams]);
  const history = await viewer.query("readMandateHistory", {
    account,
    before: z.coerce.number().int().min(2).safeParse(before).data,
  });
  if (!history) notFound();
  const suggested = suggestionIn(set);
  return (
    <PageBody>
      {set !== undefined && !suggested && (
        <Notice tone="warn">The change in this link is not a JSON object of mandate keys, so it was left out.</Notice>
      )}
      <MandateWorkbench key={`${viewer.workspace.id}/${account}`} account={account} history={history} suggested={suggested} />
    </PageBody>
  );
}
