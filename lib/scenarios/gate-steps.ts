import { z } from "zod";
import { decisionIdFor } from "@/lib/core/decision-id";
import { parseInput, problemsOf } from "@/lib/core/errors";
import { mandateSchema } from "@/lib/core/mandate";
import { proposalSchema, snapshotRequestSchema } from "@/lib/core/messages";
import { SECOND_MS } from "@/lib/core/time";
import { acceptVenueFigures } from "@/lib/gate/accept";
import { answerHold } from "@/lib/gate/approve";
import { halt, resume } from "@/lib/gate/halt";
import { evaluate, propose } from "@/lib/gate/propose";
import { readDecision } from "@/lib/gate/read-decision";
import { resolveAsNotPlaced } from "@/lib/gate/resolve";
import { setMandate } from "@/lib/gate/set-mandate";
import { syncAccount, syncAll } from "@/lib/gate/sync";
import { takeSnapshot } from "@/lib/gate/take-snapshot";
import { AGENT, OPERATOR, snapshotIdOf } from "./stage";
import { account, type Move, name, type StepKind, stepKind } from "./step";

const MAX_WAIT_SECONDS = 315_360_000;
const onlyAccount = z.strictObject({ account });
const oneRequest = z.strictObject({ account, requestId: name });

const proposing = (verb: typeof propose): StepKind =>
  stepKind(
    proposalSchema.omit({ snapshotId: true }).extend({ account, requestId: name, snapshot: name.optional() }),
    (stage, { snapshot, ...proposal }, id) =>
      verb(stage.desk.gate, AGENT, { ...proposal, account: id, snapshotId: snapshotIdOf(stage, id, snapshot) }),
  );

const answering = (approve: boolean): StepKind =>
  stepKind(oneRequest.extend({ fingerprint: name.optional() }), async ({ desk: { gate } }, args, id) => {
    const decisionId = decisionIdFor(id, args.requestId);
    const fingerprint = args.fingerprint ?? (await readDecision(gate, OPERATOR, decisionId)).hold?.fingerprint ?? "no hold";
    return answerHold(gate, OPERATOR, decisionId, { fingerprint, approve });
  });

/** A key set to null is taken out of the mandate. One that no mandate has is kept, so that it is refused. */
function changedMandate(rules: object, changes: Record<string, unknown>): object {
  return Object.fromEntries(
    Object.entries({ ...rules, ...changes }).filter(([key, value]) => value !== null || !Object.hasOwn(mandateSchema.shape, key)),
  );
}

const mandateChanges = z.record(z.string(), z.unknown()).superRefine((changes, context) => {
  const { error } = mandateSchema.safeParse(changedMandate({ symbols: [] }, changes));
  for (const problem of error ? problemsOf(error) : []) context.addIssue({ code: "custom", ...problem });
});

/** What the agent, the operator and time do. */
export const GATE_STEPS: Record<string, StepKind> = {
  snapshot: stepKind(snapshotRequestSchema.extend({ account, as: name.optional() }), async (stage, { as, ...request }, id) => {
    const snapshot = await takeSnapshot(stage.desk.gate, AGENT, { ...request, account: id });
    stage.latestSnapshots.set(id, snapshot.id);
    if (as !== undefined) stage.namedSnapshots.set(as, snapshot.id);
    return snapshot;
  }),
  propose: proposing(propose),
  evaluate: proposing(evaluate),
  approve: answering(true),
  decline: answering(false),
  decision: stepKind(oneRequest, ({ desk }, { requestId }, id) =>
    readDecision(desk.gate, OPERATOR, decisionIdFor(id, requestId)),
  ),
  mandate: stepKind(z.strictObject({ account, set: mandateChanges }), async ({ desk }, { set }, id) => {
    const rules = (await desk.store.load(id))?.mandate.rules ?? {};
    return setMandate(desk.gate, OPERATOR, { account: id, mandate: parseInput(mandateSchema, changedMandate(rules, set)) });
  }),
  halt: stepKind(z.strictObject({ account, level: z.enum(["pause", "full"]) }), ({ desk }, { level }, id) =>
    halt(desk.gate, OPERATOR, { account: id, level }),
  ),
  resume: stepKind(onlyAccount, ({ desk }, _args, id) => resume(desk.gate, OPERATOR, { account: id })),
  accept: stepKind(onlyAccount, ({ desk }, _args, id) => acceptVenueFigures(desk.gate, OPERATOR, id)),
  resolve: stepKind(oneRequest, ({ desk }, { requestId }, id) =>
    resolveAsNotPlaced(desk.gate, OPERATOR, decisionIdFor(id, requestId)),
  ),
  sync: stepKind(onlyAccount, ({ desk }, args) =>
    args.account === undefined ? syncAll(desk.gate) : syncAccount(desk.gate, args.account),
  ),
  restart: stepKind(onlyAccount, (stage) => stage.restart()),
  wait: z
    .number({ error: "expected a number of seconds" })
    .min(0)
    .max(MAX_WAIT_SECONDS)
    .transform(
      (seconds): Move => ({ account: undefined, run: async ({ clock }) => clock.advanceMs(Math.round(seconds * SECOND_MS)) }),
    ),
};
