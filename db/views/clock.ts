import { canonicalJson } from "@/lib/core/hash";
import { clockJumps, interimCheckpoints } from "../schema";
import { insert, update, type View } from "./view";

export const clockView: View = {
  name: "clock",
  version: 1,
  tables: [clockJumps, interimCheckpoints],
  projection: {
    "clock.jumped": ({ seq, at, body: { time, byMs, offsetMs } }) => [
      insert(clockJumps, { seq, time, logAt: at, byMs, offsetMs }),
    ],
    "clock.confirmed": ({ body }) => [update(clockJumps, { seq: body.jumpSeq, confirmedBy: null }, { confirmedBy: body.by })],
    "interim.signed": ({ body: { checkpoint } }) => {
      const { seq: lastSeq, day, root } = checkpoint;
      return [insert(interimCheckpoints, { lastSeq, day, root, checkpoint: canonicalJson(checkpoint) }, "IGNORE")];
    },
    "interim.timestamped": ({ body: { checkpointSeq, token, stampedAt, signer } }) => [
      update(interimCheckpoints, { lastSeq: checkpointSeq, token: null }, { token, time: stampedAt, signer }),
    ],
  },
};
