import type { Viewer } from "@/components/data/viewer";
import { messageOf } from "@/lib/core/errors";
import type { Verification } from "@/lib/features/audit/signing/format";
import { withLastSigned } from "@/lib/features/audit/signing/with-last-signed";

/** A check that cannot run leaves the trace readable, and marked as not verified. */
export async function verifyForViewer({ query, log }: Viewer, id: string): Promise<Verification> {
  try {
    return await query("verifyTrace", { id, trust: await withLastSigned(log.database, log.signer) });
  } catch (error) {
    const found = { kind: "unreadable", message: `The check could not run: ${messageOf(error)}` } as const;
    return { verified: false, checked: 0, firstBreakAt: null, break: found, notProved: [] };
  }
}
