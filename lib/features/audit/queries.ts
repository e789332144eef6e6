export { readBundle, requireDecision } from "./bundle/make-bundle";
export { verifyTrace } from "./database/verify-decision";
export { readPublishing } from "./publish/targets";
export { readAuditStatus } from "./signing/status";
export { readTimestamps } from "./timestamps/backlog";
export { checkAuditChain, checkAuditDay } from "./trail/check-chain";
export { checkAuditRecord } from "./trail/check-record";
export { findAuditRecords, readAuditRecords } from "./trail/read-records";
