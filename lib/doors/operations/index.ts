import { AUDIT_EXPORT_OPERATIONS } from "./audit-export";
import { DECISION_OPERATIONS } from "./decisions";
import { FEED_OPERATIONS } from "./feed";
import { MEMORY_OPERATIONS } from "./memory";

/** Every operation, by its name, which is also its `operationId` in OpenAPI. Each door takes those that name it. */
export const OPERATIONS = { ...DECISION_OPERATIONS, ...MEMORY_OPERATIONS, ...FEED_OPERATIONS, ...AUDIT_EXPORT_OPERATIONS };
