import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { AsOfPicker } from "@/components/memory/as-of";
import { badMemoryAddress } from "@/components/memory/bad-address";
import { ItemActions } from "@/components/memory/item-actions";
import { ItemBody } from "@/components/memory/item-body";
import { givenParams, itemHref, memoryHref } from "@/components/memory/params";
import { PageHeader, type RouteProps } from "@/components/ui/page";
import { parseInput } from "@/lib/core/errors";
import { itemViewSchema } from "@/lib/features/memory/browse/params";
import { sharedRuntime } from "@/lib/server/console/console-runtime";

export const metadata: Metadata = { title: "Memory item" };

export default async function ItemPage({ params, searchParams }: RouteProps<"seq">): Promise<ReactNode> {
  const viewer = await requireViewer();
  const address = (await params).seq;
  if (!/^\d{1,15}$/.test(address)) notFound();
  const seq = Number(address);
  const given = givenParams(await searchParams);
  try {
    const view = parseInput(itemViewSchema, given);
    const detail = (await viewer.query("readMemoryItem", { ...view, seq, nowMs: sharedRuntime().clock.nowMs() })) ?? notFound();
    const { item } = detail.recorded;
    return (
      <>
        <PageHeader title={item.id} parent={{ label: "Memory", href: memoryHref({ asOf: view.asOf }) }}>
          <AsOfPicker asOf={view.asOf} />
          {!view.asOf && <ItemActions seq={seq} item={item} lapses={detail.lapses} />}
        </PageHeader>
        <ItemBody detail={detail} view={view} />
      </>
    );
  } catch (error) {
    return badMemoryAddress(error, itemHref(seq));
  }
}
