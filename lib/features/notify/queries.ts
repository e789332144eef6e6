export { listWebhooks } from "./webhooks";
