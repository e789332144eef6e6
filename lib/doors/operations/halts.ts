import { z } from "zod";
import { CLOSE_OBSTACLES, CLOSE_STAGES } from "@/lib/core/closing/left-to-close";
import { noteSchema } from "@/lib/core/messages/decisions";
import { EVIDENCE_LEVELS } from "@/lib/core/names";
import { ORDER_STATUSES } from "@/lib/core/order";
import { STOP_KINDS } from "@/lib/core/state/stops";
import { HALT_LEVELS } from "@/lib/core/world/world";
import { haltScopeSchema, readClosing, readStops, type ScopeParams } from "@/lib/features/accounts/halts";
import { seenSchema } from "@/lib/gate/newer-stops";
import { halt, resume } from "@/lib/gate/operate/halt";
import { type Context, consoleOperation, operation } from "./operation";

const resumptionSchema = haltScopeSchema.extend({ note: noteSchema.optional(), seen: seenSchema.optional() });
const haltSchema = resumptionSchema.extend({ level: z.enum(HALT_LEVELS) });

const optionalText = z.string().nullable();
const haltsSchema = z.object({
  seen: z.number().describe("Send it with a later halt or resumption, which then spares whatever was set after this reply."),
  stops: z
    .array(
      z.object({
        kind: z.enum(STOP_KINDS),
        account: optionalText,
        group: optionalText,
        by: optionalText,
        at: optionalText,
        note: optionalText,
        until: optionalText,
      }),
    )
    .describe("Every halt and latch that now binds these accounts, their groups' included."),
  left: z
    .array(
      z.object({
        account: z.string(),
        evidence: z.enum(EVIDENCE_LEVELS),
        symbol: z.string(),
        qty: z.string(),
        stage: z.enum(CLOSE_STAGES),
        obstacle: z.enum(CLOSE_OBSTACLES).nullable(),
        decisionId: optionalText,
        retry: z
          .object({ after: z.enum([...ORDER_STATUSES, "rejected", "recorded"]), reason: optionalText, at: z.string() })
          .nullable(),
      }),
    )
    .describe("What a flatten or onLoss has yet to close: the first 500 of leftCount."),
  leftCount: z.number(),
  unconfirmed: z.array(z.string()).describe("Accounts being closed whose venue has not confirmed that nothing more is held."),
});
const changedSchema = haltsSchema.extend({ accounts: z.array(z.string()).describe("The accounts that the request covered.") });

/** Not in the query worker, where a slow page would keep a monitor waiting for its answer. */
async function haltsIn({ desk, actor }: Context, { account, group }: ScopeParams): Promise<z.output<typeof haltsSchema>> {
  const shown = await readStops(desk.db, actor, { account, group });
  const { left, leftCount, unconfirmed } = await readClosing(desk.db, actor, { account, group });
  return { ...shown, left, leftCount, unconfirmed };
}

export const HALT_OPERATIONS = {
  halt: consoleOperation({
    permission: "operate",
    input: haltSchema,
    run: ({ desk, actor }, input) => halt(desk.gate, actor, input),
  }),
  resume: consoleOperation({
    permission: "operate",
    input: resumptionSchema,
    run: ({ desk, actor }, input) => resume(desk.gate, actor, input),
  }),
  readHalts: operation({
    permission: "operate",
    input: haltScopeSchema,
    output: haltsSchema,
    http: {
      method: "GET",
      path: "/halts",
      summary: "Read the halts and latches of an account, a group or all, and what a flatten has left.",
    },
    run: haltsIn,
  }),
  createHalt: operation({
    permission: "operate",
    input: haltSchema,
    output: changedSchema,
    http: {
      method: "POST",
      path: "/halts",
      summary: "Pause, halt or flatten an account, a group or all. Without seen, a stricter halt stays.",
    },
    async run(context, input) {
      // A monitor repeats its pause without looking, and must not weaken a person's flatten with it.
      const { accounts } = await halt(context.desk.gate, context.actor, { ...input, keepsStricter: input.seen === undefined });
      return { accounts, ...(await haltsIn(context, input)) };
    },
  }),
  createResumption: operation({
    permission: "operate",
    input: resumptionSchema,
    output: changedSchema,
    http: {
      method: "POST",
      path: "/resumptions",
      summary: "Lift the halt and drawdown latch of an account, a group or all accounts. The reply lists what still stands.",
    },
    async run(context, input) {
      const { accounts } = await resume(context.desk.gate, context.actor, input);
      return { accounts, ...(await haltsIn(context, input)) };
    },
  }),
};
