import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { LiveHoldCard } from "@/components/approvals/hold-card";
import { ServerClock } from "@/components/approvals/server-clock";
import { requireViewer } from "@/components/data/viewer";
import { Page, type RouteProps } from "@/components/ui/page";

export const metadata: Metadata = { title: "Held order" };

export default async function HoldPage({ params }: RouteProps<"id">): Promise<ReactNode> {
  const { query, desk } = await requireViewer();
  const hold = (await query("readHold", { id: (await params).id })) ?? notFound();
  return (
    <Page title="Held order" parent={{ label: "Approvals", href: "/approvals" }}>
      <div className="mx-auto w-full max-w-2xl">
        <ServerClock now={desk.gate.now()}>
          <LiveHoldCard id={hold.id} initial={hold} />
        </ServerClock>
      </div>
    </Page>
  );
}
