import { z } from "zod";
import { refusal } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";
import { addTarget, removeTarget } from "@/lib/features/audit/publish/targets";
import { signLog } from "@/lib/features/audit/signing/days";
import { rotateKey } from "@/lib/features/audit/signing/rotate";
import { setTimestamping, stampNow, timestampingSchema } from "@/lib/features/audit/timestamps/set-timestamping";
import { consoleOperation, ownGate } from "./operation";

const nothing = z.strictObject({});
const idSchema = z.strictObject({ id: labelSchema });

export const AUDIT_OPERATIONS = {
  verifyLog: consoleOperation({
    permission: "read",
    input: z.strictObject({ kept: z.string().max(100_000) }),
    run: async ({ audits, workspace: { id, database, signer }, actor }, { kept }) =>
      audits.verify({ id, database, signer }, actor, kept),
  }),
  cancelVerification: consoleOperation({
    permission: "read",
    input: idSchema,
    run: ({ audits, actor }, { id }) => audits.cancel(actor, id),
  }),
  signLog: consoleOperation({
    permission: "read",
    input: nothing,
    run: ({ desk, workspace, actor }) => signLog(desk, workspace.signer, actor),
  }),
  rotateSigningKey: consoleOperation({
    permission: "administer",
    input: nothing,
    run: ({ desk, workspace, actor }) => rotateKey(desk.store, workspace.signer, desk.gate.clock, actor),
  }),
  addPublishTarget: consoleOperation({
    permission: "administer",
    input: z.strictObject({ address: z.string() }),
    run({ desk, workspace, actor }, { address }) {
      if (workspace.kind !== "own") throw refusal("invalid_input", "Only your own log's checkpoints can be published.");
      return addTarget(desk.store, desk.gate.clock, actor, address);
    },
  }),
  removePublishTarget: consoleOperation({
    permission: "administer",
    input: idSchema,
    run: ({ desk, actor }, { id }) => removeTarget(desk.store, desk.gate.clock, actor, id),
  }),
  setTimestamping: consoleOperation({
    permission: "administer",
    input: timestampingSchema,
    run: ({ workspace, actor }, choice) => setTimestamping(ownGate(workspace, "Timestamps"), actor, choice),
  }),
  stampNow: consoleOperation({
    permission: "administer",
    input: nothing,
    run: ({ workspace, actor }) => stampNow(ownGate(workspace, "Timestamps"), actor),
  }),
};
