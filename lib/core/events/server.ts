import type { ClockJump } from "../clock-jump";
import type { DecimalText } from "../decimal";
import type { EvidenceLevel } from "../names";
import type { IsoTime } from "../time";
import type { Checkpoint, DaySealed, SigningKeyAdded } from "./audit";

/** The reports of a day or week that has ended. `first` are those that its notice names, and `skipped` earlier periods had no notice. */
interface PeriodEnded {
  firstDay: string;
  count: number;
  first: { kind: "account" | "group"; name: string; evidence: EvidenceLevel[]; currency: string; result: DecimalText | null }[];
  skipped: number;
}

/** What belongs to no account: keys, users, webhooks, signing and the clock. */
export interface ServerEvents {
  /** Secrets never enter the log. */
  "key.added": { keyId: string; name: string; role: string; accounts: string[] | null; dailyBytes?: number; by: string };
  "quota.set": { keyId: string; name: string; dailyBytes: number; by: string };
  /** At most one a day for each quota. `name` is the agent that met it. */
  "quota.exceeded": { quotaId: string; name: string; dailyBytes: number };
  "webhook.added": { webhookId: string; name: string; format: string; kinds: string[]; by: string };
  "webhook.tested": { webhookId: string; name: string; by: string };
  "webhook.removed": { webhookId: string; name: string; by: string };
  "report.day_ended": PeriodEnded;
  "report.week_ended": PeriodEnded;
  "key.revoked": { keyId: string; name: string; by: string };

  /** `lostCheckpoint` is the last thing that was signed before the restore, if the backup does not hold it. */
  "database.restored": {
    backupHead: { seq: number; at: IsoTime; hash: string };
    lostCheckpoint: { seq: number; head: string; firstSeq: number; root: string } | null;
    by: string;
  };
  "day.sealed": DaySealed;
  /** Stands in for a day's seal while the log is dated in the future, where its day cannot end. */
  "interim.signed": { checkpoint: Checkpoint };
  "signing_key.added": SigningKeyAdded;
  /** `shown` is a folder, or a URL's origin: the rest of a URL may be a secret. */
  "publishing.added": { targetId: string; shown: string; by: string };
  "publishing.removed": { targetId: string; shown: string; by: string };

  /** A null `authority` turns timestamps off. `certificates` is PEM. */
  "timestamping.set": { authority: { url: string; certificates: string } | null; by: string };
  /** `token` is RFC 3161 DER in base64. `authoritySeq` is the `timestamping.set` under which it was verified. */
  "day.timestamped": { day: string; root: string; token: string; stampedAt: IsoTime; signer: string; authoritySeq: number };
  /** As `day.timestamped`, for the interim checkpoint that ends at `checkpointSeq`. */
  "interim.timestamped": { checkpointSeq: number; token: string; stampedAt: IsoTime; signer: string; authoritySeq: number };

  "clock.jumped": ClockJump;
  /** An operator found the clock right. `jumpSeq` is the `seq` of the latest `clock.jumped`. */
  "clock.confirmed": { jumpSeq: number; by: string };

  "fixtures.run": { runId: string; label: string; passed: number; failed: number; by: string };
  "user.added": { email: string; role: string; accounts: string[] | null; by: string };
  "user.changed": { email: string; role: string; accounts: string[] | null; by: string };
  "user.disabled": { email: string; by: string };
  "user.enabled": { email: string; by: string };
  "user.removed": { email: string; by: string };
  "password.reset": { email: string; by: string };
  "password.set": { email: string; by: string };
  "session.revoked": { sessionId: string; email: string; by: string };
}
