import { canonicalJson } from "@/lib/core/hash";
import { auditDays, signingKeys, timestampAuthorities, timestamps } from "../schema";
import { insert, type View } from "./view";

export const auditView: View = {
  name: "audit",
  version: 1,
  tables: [auditDays, signingKeys],
  projection: {
    "day.sealed": ({ body: { checkpoint } }) => [
      insert(auditDays, {
        day: checkpoint.day,
        firstSeq: checkpoint.firstSeq,
        lastSeq: checkpoint.seq,
        root: checkpoint.root,
        prevRoot: checkpoint.prevRoot,
        checkpoint: canonicalJson(checkpoint),
      }),
    ],
    "signing_key.added": ({ seq, at, body: { key, replaces } }) => [
      insert(signingKeys, { keyId: key.keyId, seq, addedAt: at, replaces: replaces ?? "", record: canonicalJson(key) }),
    ],
  },
};

export const timestampsView: View = {
  name: "timestamps",
  version: 1,
  tables: [timestampAuthorities, timestamps],
  projection: {
    "timestamping.set": ({ seq, body: { authority } }) => [
      insert(timestampAuthorities, { seq, url: authority?.url, certificates: authority?.certificates }),
    ],
    // Two processes may both stamp a day. The first token stands.
    "day.timestamped": ({ body: { day, root, token, stampedAt, signer, authoritySeq } }) => [
      insert(timestamps, { day, root, token, time: stampedAt, signer, authoritySeq }, "IGNORE"),
    ],
  },
};
