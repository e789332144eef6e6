import { AuditError, type Checkpoint } from "../signing/format";
import { readCertificates } from "../timestamps/certificates";
import { verifyToken } from "../timestamps/verify-token";

/** Checks each RFC 3161 token against the checkpoint before it. */
export class TimestampVerifier {
  private latest: { seq: number; time: string } | null = null;

  constructor(private readonly trusted: readonly string[]) {
    // A bad certificate is the caller's mistake, and must not be reported as a break in the record.
    for (const pem of trusted) readCertificates(pem, "A trusted authority");
  }

  check({ day, root, token }: { day: string; root: string; token: string }, checkpoint: Checkpoint | null): void {
    if (checkpoint?.day !== day || checkpoint.root !== root) {
      throw new AuditError(
        "timestamp_invalid",
        checkpoint?.seq ?? null,
        `The timestamp of ${day} is not for the root signed before it.`,
      );
    }
    const result = verifyToken(token, { hash: root, trusted: this.trusted });
    if (result.ok) this.latest = { seq: checkpoint.seq, time: result.time };
    else if (result.kind !== "untrusted_signer" || this.trusted.length > 0) {
      throw new AuditError("timestamp_invalid", checkpoint.seq, `The timestamp of ${day} fails. ${result.message}`);
    }
  }

  /** Whether a trusted authority stamped the root at this checkpoint. */
  covers({ seq }: Checkpoint): boolean {
    return this.latest?.seq === seq;
  }

  notProved(): string {
    const { latest, trusted } = this;
    if (latest)
      return `Nothing shows when the events after ${latest.seq} were written, because the last trusted timestamp is from ${latest.time}.`;
    return `Nothing shows when the record was written, because ${trusted.length > 0 ? "the export has no timestamp" : "no trusted timestamp authority was given"}.`;
  }
}
