import { readPublishing } from "./publishing";
import { readAuditStatus } from "./status";

export const AUDIT_PAGE_QUERIES = { readAuditStatus, readPublishing };
