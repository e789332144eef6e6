import { z } from "zod";
import { addWebhook, newWebhookSchema, removeWebhook, testWebhook } from "@/lib/features/notify/webhooks";
import { consoleOperation, ownGate } from "./operation";

export const WEBHOOK_OPERATIONS = {
  addWebhook: consoleOperation({
    permission: "administer",
    input: newWebhookSchema,
    run: ({ workspace, actor }, webhook) => addWebhook(ownGate(workspace, "Webhooks"), actor, webhook),
  }),
  removeWebhook: consoleOperation({
    permission: "administer",
    input: z.uuid(),
    run: ({ workspace, actor }, id) => removeWebhook(ownGate(workspace, "Webhooks"), actor, id),
  }),
  testWebhook: consoleOperation({
    permission: "administer",
    input: z.uuid(),
    run: ({ workspace, actor }, id) => testWebhook(ownGate(workspace, "Webhooks"), actor, id),
  }),
};
