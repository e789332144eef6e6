import { readPublishing } from "./publishing";
import { readAuditStatus } from "./status";
import { verifyTrace } from "./verify-trace";

export const AUDIT_PAGE_QUERIES = { readAuditStatus, readPublishing, verifyTrace };
