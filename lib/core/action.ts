import { z } from "zod";
import { positiveDecimal } from "./decimal";
import { labelSchema, proseSchema, symbolSchema } from "./names";

export const SIDES = ["buy", "sell"] as const;
export type Side = (typeof SIDES)[number];
export const signOf = (side: Side): 1 | -1 => (side === "buy" ? 1 : -1);

export const LEG_KINDS = ["stopLoss", "takeProfit"] as const;
export type LegKind = (typeof LEG_KINDS)[number];

export const TIMES_IN_FORCE = ["day", "gtc", "ioc", "fok"] as const;
export type TimeInForce = (typeof TIMES_IN_FORCE)[number];

const orderAction = z
  .strictObject({
    type: z.literal("order"),
    symbol: symbolSchema,
    side: z.enum(SIDES),
    qty: positiveDecimal.optional(),
    notional: positiveDecimal.optional(),
    limitPrice: positiveDecimal.optional(),
    stopLoss: positiveDecimal.optional(),
    takeProfit: positiveDecimal.optional(),
    timeInForce: z.enum(TIMES_IN_FORCE).optional(),
  })
  .refine((order) => (order.qty === undefined) !== (order.notional === undefined), {
    path: ["qty"],
    error: "give either qty or notional",
  });

export const actionSchema = z.discriminatedUnion("type", [
  orderAction,
  z.strictObject({ type: z.literal("close"), symbol: symbolSchema, qty: positiveDecimal.optional() }),
  z.strictObject({ type: z.literal("set_stop"), symbol: symbolSchema, stopLoss: positiveDecimal }),
  z.strictObject({ type: z.literal("cancel"), requestId: labelSchema, leg: z.enum(LEG_KINDS).optional() }),
  z.strictObject({ type: z.literal("no_trade"), reason: proseSchema(4000).optional() }),
]);

export type Action = z.output<typeof actionSchema>;
export type ActionInput = z.input<typeof actionSchema>;
export type ActionOf<Type extends Action["type"]> = Extract<Action, { type: Type }>;
export type OrderAction = ActionOf<"order">;

export const symbolOf = (action: Action): string | null => ("symbol" in action ? action.symbol : null);
