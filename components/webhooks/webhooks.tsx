"use client";

import { Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/components/data/use-action";
import { useLive } from "@/components/data/use-live";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { Dialog } from "@/components/ui/dialog";
import { wordsOf } from "@/components/ui/format";
import { ErrorNotice } from "@/components/ui/notice";
import { EmptyState } from "@/components/ui/states";
import { DataTable } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import type { WebhookList } from "@/lib/features/notify/webhooks";

const DELIVERY_TONES = { waiting: "warn", delivered: "good", failed: "bad" } as const;

function WebhookItem({ webhook }: { webhook: WebhookList["webhooks"][number] }): ReactNode {
  const test = useAction("testWebhook");
  const remove = useAction("removeWebhook");
  return (
    <li className="flex flex-wrap items-center gap-3 px-4 py-3">
      <div className="wrap-anywhere min-w-0 grow basis-64">
        <span className="font-medium">{webhook.name}</span> <Badge>{webhook.format}</Badge>
        <p className="mt-1 text-muted text-xs">
          <code>{webhook.maskedUrl}</code> · {webhook.kinds.join(", ")}
        </p>
      </div>
      <span role="status" className={test.data?.delivered ? "text-good" : "text-bad"}>
        {test.data ? `${test.data.delivered ? "Test delivered" : "Test failed"} (${test.data.result})` : test.error?.message}
      </span>
      <Button size="sm" disabled={test.isPending} onClick={() => test.mutate(webhook.id)}>
        Send a test
      </Button>
      <Dialog
        title={`Remove ${webhook.name}?`}
        description="Its history goes with it, and notices that are still waiting are not sent."
        trigger={
          <Button size="sm" variant="ghost">
            Remove
          </Button>
        }
      >
        <div className="flex flex-col items-end gap-3">
          <ErrorNotice error={remove.error} />
          <Button variant="danger" disabled={remove.isPending} onClick={() => remove.mutate(webhook.id)}>
            Remove webhook
          </Button>
        </div>
      </Dialog>
    </li>
  );
}

function Deliveries({ deliveries }: Pick<WebhookList, "deliveries">): ReactNode {
  return (
    <Section title="Latest deliveries">
      <DataTable
        label="Deliveries"
        className="whitespace-nowrap"
        items={deliveries}
        columns={[
          { head: "Time", className: "text-muted", cell: ({ notice }) => <Time value={notice.at} /> },
          { head: "Webhook", cell: ({ webhook }) => webhook },
          {
            head: "Notice",
            cell: ({ notice }) => (
              <>
                {notice.title} <span className="text-muted">{notice.account}</span>
              </>
            ),
          },
          { head: "Status", cell: ({ status }) => <Badge tone={DELIVERY_TONES[status]}>{wordsOf(status)}</Badge> },
          {
            head: "Last answer",
            className: "text-muted",
            cell: ({ status, result, dueAt }) => (
              <>
                {result}
                {result && status === "waiting" && (
                  <>
                    ; next try <Time value={dueAt} />
                  </>
                )}
              </>
            ),
          },
          { head: "Attempts", numeric: true, cell: ({ attempts }) => attempts },
        ]}
      />
    </Section>
  );
}

export function Webhooks({ initial, add }: { initial: WebhookList; add: ReactNode }): ReactNode {
  const { data = initial, error } = useLive("listWebhooks", {}, { everyMs: 3000, initialData: initial });
  return (
    <div className="flex flex-col gap-4">
      <ErrorNotice error={error} lead="This page is not updating." />
      <Section title="Webhooks" aside={add}>
        {data.webhooks.length === 0 ? (
          <EmptyState icon={Webhook} title="No webhooks yet">
            Add one to hear of held orders and trouble in Slack, Discord, ntfy or a service of your own.
          </EmptyState>
        ) : (
          <ul className="divide-y divide-line">
            {data.webhooks.map((webhook) => (
              <WebhookItem key={webhook.id} webhook={webhook} />
            ))}
          </ul>
        )}
      </Section>
      {data.deliveries.length > 0 && <Deliveries deliveries={data.deliveries} />}
    </div>
  );
}
