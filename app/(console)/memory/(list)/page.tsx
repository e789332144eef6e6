import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { AsOfPicker } from "@/components/memory/as-of";
import { badMemoryAddress } from "@/components/memory/bad-address";
import { MemoryFilterBar } from "@/components/memory/filter-bar";
import { ItemList } from "@/components/memory/item-list";
import { givenParams } from "@/components/memory/params";
import { LinkButton } from "@/components/ui/button";
import { PageBody, PageHeader, type RouteProps } from "@/components/ui/page";
import { parseInput } from "@/lib/core/errors";
import { memoryFilterSchema } from "@/lib/features/memory/browse/params";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Memory" };

export default async function MemoryPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const given = givenParams(await searchParams);
  try {
    const filter = parseInput(memoryFilterSchema, given);
    const [accounts, page] = await Promise.all([
      viewer.query("listAccounts", undefined),
      viewer.query("listMemory", { ...filter, nowMs: sharedRuntime().clock.nowMs() }),
    ]);
    return (
      <>
        <PageHeader title="Memory">
          <AsOfPicker asOf={filter.asOf} />
          <LinkButton href="/memory/layers">Layers</LinkButton>
          <LinkButton href="/memory/evaluation">Evaluation</LinkButton>
        </PageHeader>
        <PageBody>
          <MemoryFilterBar accounts={accounts.map(({ id }) => id)} />
          <ItemList page={page} filter={filter} />
        </PageBody>
      </>
    );
  } catch (error) {
    return badMemoryAddress(error, "/memory");
  }
}
