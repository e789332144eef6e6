import { checkAuditChain } from "./check-chain";
import { checkAuditDay } from "./check-day";
import { checkAuditRecord } from "./check-record";
import { findAuditRecords } from "./find-records";
import { readAuditRecords } from "./read-records";

export const AUDIT_TRAIL_QUERIES = { checkAuditChain, checkAuditDay, checkAuditRecord, findAuditRecords, readAuditRecords };
