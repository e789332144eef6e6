import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { alertPass } from "@/lib/features/alerts/pass";
import type { NoticeKind, WebhookNotice } from "@/lib/features/notify/notices";
import { runOutbox } from "@/lib/features/notify/outbox";
import { addWebhook } from "@/lib/features/notify/webhooks";
import { syncAll } from "@/lib/gate/reconcile/sync";
import { listenOnLoopback } from "../fakes/fake-server";
import type { TestDesk } from "./desk";

/**
 * Adds a webhook for these kinds, and gives a round of background work, which answers with the notices that it sent. Two servers
 * make each round at once, and remember nothing of the round before, so a notice that a race or a restart repeats shows twice.
 */
export async function listenFor(desk: TestDesk, ...kinds: NoticeKind[]): Promise<() => Promise<WebhookNotice[]>> {
  const received: WebhookNotice[] = [];
  const receiver = await listenOnLoopback(async (request, response) => {
    received.push((await json(request)) as WebhookNotice);
    response.end();
  });
  onTestFinished(receiver.close);
  await addWebhook(desk.gate, COMMAND_LINE, { name: "desk", format: "json", url: receiver.url, kinds });
  const gates = [desk.gate, (await desk.openAnother()).gate];
  return async () => {
    await syncAll(desk.gate);
    await Promise.all(gates.map((gate) => alertPass(gate)()));
    await Promise.all(gates.map(runOutbox));
    return received.splice(0);
  };
}
