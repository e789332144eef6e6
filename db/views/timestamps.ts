import { insert, type Projection } from "./sql";

export const timestampsProjection: Projection = {
  "timestamping.set": ({ seq, body: { authority } }) => [
    insert("timestamp_authorities", { seq, url: authority?.url, certificates: authority?.certificates }),
  ],
  // Two processes may both stamp a day. The first token stands.
  "day.timestamped": ({ body: { day, root, token, stampedAt, signer, authoritySeq } }) => [
    insert("timestamps", { day, root, token, time: stampedAt, signer, authority_seq: authoritySeq }, "IGNORE"),
  ],
};
