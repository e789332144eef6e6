import { z } from "zod";
import { proseSchema } from "@/lib/core/names";
import { type Answer, act } from "./act";
import { accountSymbol, cryptoOrderArguments, type OrderArguments, orderAction, stockOrderArguments } from "./order-terms";
import { type OwnTool, ownTool, type Session } from "./session";
import { brakeStatus } from "./status";

const ANSWER =
  "The mandate decides: ALLOW, DENY with its rules, or ESCALATE to a person. Repeating the same call never sends a second order.";

async function place(session: Session, order: OrderArguments, dryRun = false): Promise<Answer> {
  return act(session, orderAction(await session.gate.load(session.account), order), order, dryRun);
}

export const ORDER_TOOLS: OwnTool[] = [
  ownTool({
    name: "place_stock_order",
    description: `Place a stock or ETF order. First call get_account_info, get_all_positions and get_stock_latest_quote. ${ANSWER}`,
    effect: "trades",
    input: stockOrderArguments,
    handle: place,
  }),
  ownTool({
    name: "place_crypto_order",
    description: `Place a crypto order, in a pair such as BTC/USD. First call get_account_info, get_all_positions and get_crypto_latest_quote. ${ANSWER}`,
    effect: "trades",
    input: cryptoOrderArguments,
    handle: place,
  }),
  ownTool({
    name: "evaluate_order",
    description: "Ask how a stock or crypto order would be judged now. Nothing is sent, held or reserved.",
    effect: "records",
    input: stockOrderArguments.extend({
      time_in_force: z.string().max(40).toLowerCase().optional().describe("day for a stock and gtc for crypto, by default"),
    }),
    async handle(session, order) {
      const isCrypto = accountSymbol(await session.gate.load(session.account), order.symbol).includes("/");
      return place(session, { ...order, time_in_force: order.time_in_force ?? (isCrypto ? "gtc" : "day") }, true);
    },
  }),
  ownTool({
    name: "brake_status",
    description: "The limits in force, any halt, the orders that wait for a person, and the last decision.",
    effect: "reads",
    input: z.strictObject({}),
    handle: ({ gate, actor, account }) => brakeStatus(gate, actor, account),
  }),
  ownTool({
    name: "record_no_trade",
    description: "Record that you looked and chose not to trade, and why.",
    effect: "records",
    input: z.strictObject({ reason: proseSchema(4000).min(1) }),
    handle: (session, { reason }) => act(session, { type: "no_trade", reason }, {}),
  }),
];
