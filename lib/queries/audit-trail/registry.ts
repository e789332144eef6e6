import { findAuditRecords } from "./find-records";
import { readAuditRecords } from "./read-records";

export const AUDIT_TRAIL_QUERIES = { findAuditRecords, readAuditRecords };
