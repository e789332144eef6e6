import { readPublishing } from "@/lib/features/audit/publish/publishing";
import { readAuditStatus } from "@/lib/features/audit/signing/status";
import { verifyTrace } from "@/lib/features/audit/database/verify-trace";

export const AUDIT_PAGE_QUERIES = { readAuditStatus, readPublishing, verifyTrace };
