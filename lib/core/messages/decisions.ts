import { z } from "zod";
import { actionSchema } from "../action";
import { accountIdSchema, EVIDENCE_LEVELS, labelSchema, proseSchema, symbolSchema } from "../names";
import { ORDER_STATUSES } from "../order";
import { REASON_CODES } from "../rules";
import { VERDICTS } from "../verdict";
import { recalledTradeSchema } from "./outcomes";

// One schema per message gives the type, the validation and the published API description.

const MAX_MODEL_TEXT_CHARACTERS = 6_000_000;
export const MAX_RATIONALE_CHARACTERS = 20_000;

const decimal = z.string().describe("An exact decimal.");
const time = z.string().describe("UTC, ISO 8601.");
const quantities = z.record(z.string(), decimal);
const codes = z.array(z.enum(REASON_CODES));
export const noteSchema = proseSchema(2000);

export const snapshotRequestSchema = z.strictObject({
  account: accountIdSchema,
  symbols: z.array(symbolSchema).min(1).max(1000).optional().describe("Defaults to the mandate's symbols."),
  query: proseSchema(2000).optional().describe("What to look for in memory. Without it, memory is not searched."),
});
export type SnapshotRequest = z.output<typeof snapshotRequestSchema>;

const modelText = proseSchema(MAX_MODEL_TEXT_CHARACTERS).optional();

/** As in prose, half of a surrogate pair is replaced. `JSON.stringify` writes only such halves as \ud… escapes. */
const withWholeCharacters = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value).replace(/(\\\\)|\\ud[0-9a-f]{3}/g, (_half, backslash) => backslash ?? "\uFFFD"));
const modelParams = z.record(z.string(), z.unknown()).overwrite(withWholeCharacters).optional();

export const modelSchema = z.strictObject({
  name: labelSchema,
  prompt: modelText,
  response: modelText,
  reasoning: modelText,
  params: modelParams,
});

export const proposalSchema = z.strictObject({
  account: accountIdSchema,
  snapshotId: labelSchema.optional().describe("The snapshot that the model saw. An order or no_trade needs one."),
  requestId: labelSchema.describe("Your id for this request. Repeating it never makes a second order."),
  action: actionSchema,
  rationale: proseSchema(MAX_RATIONALE_CHARACTERS).optional(),
  strategy: labelSchema.optional(),
  usedMemory: z.array(labelSchema).max(200).optional().describe("The ids of the items and claims that the model relied on."),
  model: modelSchema.optional(),
});
export type Proposal = z.output<typeof proposalSchema>;

export const approvalSchema = z.strictObject({ fingerprint: labelSchema, approve: z.boolean(), note: noteSchema.optional() });
export type Approval = z.output<typeof approvalSchema>;

const fieldSchema = z.object({ value: z.unknown(), source: z.string(), observedAt: time.nullable(), seq: z.number().nullable() });
export type SnapshotField = z.output<typeof fieldSchema>;
const layer = z.record(z.string(), fieldSchema);

export const snapshotSchema = z.object({
  id: z.string().describe("A hash of its content."),
  account: z.string(),
  evidence: z.enum(EVIDENCE_LEVELS),
  cutoff: time,
  mandateVersion: z.number(),
  status: z.enum(["ready", "partial", "unavailable"]),
  codes,
  cash: decimal
    .nullable()
    .describe(
      "Null while the portfolio cannot be read. On margin it is a bookkeeping figure, which may be negative, and MCP tools give null: use equity and available.",
    ),
  available: decimal.nullable().describe("What entries can use. On margin, the free margin."),
  equity: decimal.nullable().describe("Cash and the positions at their marks."),
  grossExposure: decimal.nullable().describe("The absolute value of the positions, and the unfilled value of open entries."),
  leverage: decimal.nullable().describe("grossExposure over equity, to four places. Null at equity of zero or less."),
  marginUsed: decimal.nullable().describe("Null on a cash account."),
  liquidationPrices: quantities.describe("On margin: the mark at which each position is liquidated, the other marks unchanged."),
  positions: quantities,
  capacity: z.record(z.string(), z.object({ buy: decimal, sell: decimal })),
  holdings: z.array(z.string()),
  cooldowns: z.array(z.string()),
  unresolved: z.number(),
  follows: z.string().nullable(),
  layers: z.object({ mandate: layer, market: layer, portfolio: layer, venue: layer, memory: layer }),
  context: z.string().describe("Text for the prompt."),
});
export type Snapshot = z.output<typeof snapshotSchema>;

export const HOLD_STATUSES = ["waiting", "approved", "declined", "expired", "void", "withdrawn"] as const;
export type HoldStatus = (typeof HOLD_STATUSES)[number];
const holdSchema = z.object({
  qty: decimal,
  fingerprint: z.string(),
  expiresAt: time,
  status: z.enum(HOLD_STATUSES),
  approvals: z.number().describe("How many people have approved it."),
  approvalsNeeded: z.number().describe("1 or 2, as things stood when it was held or last approved."),
});
export type Hold = z.output<typeof holdSchema>;

export const decisionSchema = z.object({
  id: z.string(),
  url: z.string(),
  account: z.string(),
  kind: z.enum(["proposal", "evaluation"]),
  evidence: z.enum(EVIDENCE_LEVELS),
  at: time,
  agent: z.string(),
  strategy: z.string().nullable(),
  requestId: z.string(),
  snapshotId: z.string().nullable(),
  action: z.custom<z.output<typeof actionSchema>>().meta({ type: "object", description: "The action as proposed." }),
  verdict: z.enum(VERDICTS),
  codes,
  checks: z.array(
    z.object({
      code: z.enum(REASON_CODES),
      passed: z.boolean(),
      actual: z.string(),
      limit: z.string(),
      inSnapshot: z.boolean().optional(),
    }),
  ),
  notJudged: codes.describe("Rules whose inputs this account cannot show."),
  summary: z.string().describe("What happened, in one sentence."),
  message: z.string().describe("What the agent can do next."),
  changed: z.array(z.string()),
  onTick: z
    .object({ limitPrice: decimal.optional(), stopLoss: decimal.optional(), takeProfit: decimal.optional() })
    .optional()
    .describe("The action's prices that were off the venue's tick, as they were judged and sent."),
  flags: z.array(z.string()).describe("Marks for review. They never change the verdict."),
  replayed: z.boolean(),
  overQuota: z.literal(true).optional().describe("An exit past its key's daily quota, which was taken without its model text."),
  order: z
    .object({
      qty: decimal,
      filledQty: decimal,
      fee: decimal,
      status: z.enum(ORDER_STATUSES),
      restRequestId: z
        .string()
        .optional()
        .describe("An exchange cut this market exit short, and the gate closes the rest under this request id."),
    })
    .nullable(),
  hold: holdSchema.nullable(),
  settled: z
    .object({
      cash: decimal,
      positions: quantities,
      equity: decimal.optional().describe("On a margin account, as are marginUsed and freeMargin."),
      marginUsed: decimal.optional(),
      freeMargin: decimal.optional(),
    })
    .nullable(),
  priorOutcomes: z
    .array(recalledTradeSchema)
    .optional()
    .describe("For an entry that passed: the past losses most like it, if any."),
});
export type Decision = z.output<typeof decisionSchema>;
