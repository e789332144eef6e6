import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireViewer } from "@/components/data/viewer";
import { Notice } from "@/components/ui/notice";
import { AddWebhook } from "@/components/webhooks/add-webhook";
import { Webhooks } from "@/components/webhooks/webhooks";
import { can } from "@/lib/core/actor";
import { FORMATS } from "@/lib/features/notify/formats";
import { NOTICE_KINDS } from "@/lib/features/notify/notices";

export const metadata: Metadata = { title: "Webhooks" };

const choicesOf = (table: Record<string, { label: string }>): [string, string][] =>
  Object.entries(table).map(([value, { label }]) => [value, label]);

export default async function WebhooksPage(): Promise<ReactNode> {
  const { actor, workspace, query } = await requireViewer();
  if (!can(actor, "administer") || actor.accounts) return <Notice>Only an admin of every account can see webhooks.</Notice>;
  if (workspace.kind !== "own")
    return <Notice>Demo and fixture data notify nobody. Go back to your own data to set up webhooks.</Notice>;
  return (
    <Webhooks
      initial={await query("listWebhooks", {})}
      add={<AddWebhook formats={choicesOf(FORMATS)} kinds={choicesOf(NOTICE_KINDS)} />}
    />
  );
}
