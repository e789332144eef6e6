import { checkAuditChain } from "./trail/check-chain";
import { checkAuditDay } from "./trail/check-day";
import { checkAuditRecord } from "./trail/check-record";
import { findAuditRecords } from "./trail/find-records";
import { readAuditRecords } from "./trail/read-records";

export const AUDIT_TRAIL_QUERIES = { checkAuditChain, checkAuditDay, checkAuditRecord, findAuditRecords, readAuditRecords };
