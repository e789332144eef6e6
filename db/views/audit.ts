import { canonicalJson } from "@/lib/core/hash";
import { insert, type Projection } from "./sql";

export const auditProjection: Projection = {
  "day.sealed": ({ body: { checkpoint } }) => [
    insert("audit_days", {
      day: checkpoint.day,
      first_seq: checkpoint.firstSeq,
      last_seq: checkpoint.seq,
      root: checkpoint.root,
      prev_root: checkpoint.prevRoot,
      checkpoint: canonicalJson(checkpoint),
    }),
  ],
  "signing_key.added": ({ seq, at, body: { key, replaces } }) => [
    insert("signing_keys", { key_id: key.keyId, seq, added_at: at, replaces: replaces ?? "", record: canonicalJson(key) }),
  ],
};
