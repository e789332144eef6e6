import type { AuditBreakKind } from "../signing/format";

/** The first thing wrong with an export. It is thrown to stop the check, and never leaves `verifyExport`. */
export class AuditError extends Error {
  constructor(
    readonly kind: AuditBreakKind,
    readonly seq: number | null,
    message: string,
  ) {
    super(message);
  }
}
