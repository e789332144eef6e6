import { z } from "zod";
import { dec, decimalSchema, nonNegativeDecimal, text } from "@/lib/core/decimal";
import { isRefusal, refusal } from "@/lib/core/errors";
import { labelSchema } from "@/lib/core/names";
import { LAYER_NAMES } from "@/lib/features/memory/layers/layers";
import { rememberTrade } from "@/lib/features/memory/outcomes/remember-trade";
import { readTrade } from "@/lib/features/memory/scores/read-record";
import { accountTool, knownSymbol } from "./account-tool";
import {
  amount,
  atr,
  direction,
  NO_STRATEGY,
  nullableNumber,
  nullableText,
  optional,
  prose,
  regime,
  strategy,
  symbol,
  time,
} from "./fields";

const MAX_R = 1_000_000;
const currency = z.string().regex(/^[A-Z0-9]{2,12}$/, "expected a code such as USD");

/** As in TradeMemory, a size or a price of zero means that it is not known. */
const known = (value: string | undefined): string | null => (value === undefined || value === "0" ? null : value);

const ARGUMENT_OF = { id: "trade_id", openedAt: "entry_timestamp", closedAt: "exit_timestamp or timestamp" };

/** The gate names a trade's own fields, which this tool's caller knows by other names. */
function renameField(error: unknown): never {
  if (!isRefusal(error)) throw error;
  const field = Object.entries(ARGUMENT_OF).find(([name]) => error.message.startsWith(`${name}: `));
  throw field ? refusal(error.code, error.message.replace(...field)) : error;
}

export const rememberTradeTool = accountTool({
  name: "remember_trade",
  title: "Remember a closed trade",
  description:
    "Records a closed trade that was made elsewhere. One that went through propose, an import or a sync is already " +
    "remembered, and would count twice. Give a `trade_id`, and a repeat adds nothing.",
  effect: "records",
  input: z.strictObject({
    symbol,
    direction,
    entry_price: amount(nonNegativeDecimal),
    exit_price: amount(nonNegativeDecimal),
    pnl: amount(decimalSchema).describe("After fees."),
    strategy_name: strategy,
    market_context: prose,
    pnl_r: optional(z.number().min(-MAX_R).max(MAX_R)).describe("The result over the amount that was at risk."),
    context_regime: regime,
    context_atr_d1: atr,
    confidence: z.number().min(0).max(1).default(0.5),
    reflection: optional(prose),
    max_adverse_excursion: optional(z.number()),
    trade_id: optional(labelSchema),
    timestamp: optional(time).describe("When it closed, if exit_timestamp is not given. Defaults to now."),
    entry_timestamp: optional(time),
    exit_timestamp: optional(time),
    lot_size: optional(amount(nonNegativeDecimal)),
    currency: optional(currency).describe("Of pnl. Defaults to the account's."),
  }),
  output: z.object({
    memory_id: z.string(),
    symbol: z.string(),
    direction: z.string(),
    strategy: z.string(),
    stored_at: z.string().describe("The time that it is filed under: when it closed."),
    memory_layers: z.array(z.string()),
    status: z.literal("stored"),
  }),
  async handle(caller, input) {
    const [peakQty, entryPrice] = [known(input.lot_size), known(input.entry_price)];
    const trade = await rememberTrade(caller.gate, caller.actor, {
      account: caller.account,
      trade: {
        id: input.trade_id,
        symbol: await knownSymbol(caller, input.symbol),
        direction: input.direction,
        openedAt: input.entry_timestamp,
        closedAt: input.exit_timestamp ?? input.timestamp,
        peakQty,
        entryPrice,
        exitPrice: input.exit_price,
        size: peakQty && entryPrice && text(dec(peakQty).times(entryPrice)),
        currency: input.currency,
        net: input.pnl,
        r: input.pnl_r,
        strategy: input.strategy_name,
        confidence: input.confidence,
        context: { text: input.market_context, regime: input.context_regime, atrD1: input.context_atr_d1 },
        reflection: input.reflection,
        maxAdverseExcursion: input.max_adverse_excursion,
      },
    }).catch(renameField);
    return {
      memory_id: trade.id,
      symbol: trade.symbol,
      direction: trade.direction,
      strategy: input.strategy_name,
      stored_at: trade.closedAt,
      memory_layers: [...LAYER_NAMES],
      status: "stored" as const,
    };
  },
});

export const getTradeReflection = accountTool({
  name: "get_trade_reflection",
  title: "Read one trade",
  description: "Gives a closed trade with its reasoning and lessons. `trade_id` is a `memory_id` from recall_memories.",
  effect: "reads",
  input: z.strictObject({ trade_id: z.string().min(1).max(512) }),
  output: z.object({
    trade_id: z.string(),
    symbol: z.string(),
    direction: z.string(),
    strategy: z.string(),
    timestamp: z.string().describe("When it closed."),
    market_context: z.object({
      description: nullableText,
      entry_price: nullableNumber,
      regime: nullableText,
      atr_d1: nullableNumber,
    }),
    reasoning: nullableText,
    exit_price: nullableNumber,
    pnl: z.number(),
    currency: z.string(),
    exit_reasoning: nullableText,
    lessons: nullableText,
    grade: z.null(),
    tags: z.array(z.string()),
    url: nullableText.describe("Its trace, if it went through the gate."),
  }),
  async handle({ gate, actor, account }, { trade_id }) {
    const { context = {}, reflection = null, ...trade } = await readTrade(gate, actor, account, trade_id);
    return {
      trade_id,
      symbol: trade.symbol,
      direction: trade.direction,
      strategy: trade.strategy ?? NO_STRATEGY,
      timestamp: trade.closedAt,
      market_context: {
        description: context.text ?? null,
        entry_price: trade.entryPrice === null ? null : Number(trade.entryPrice),
        regime: context.regime ?? null,
        atr_d1: context.atrD1 ?? null,
      },
      reasoning: trade.reasoning ?? context.text ?? null,
      exit_price: trade.exitPrice === null ? null : Number(trade.exitPrice),
      pnl: Number(trade.net),
      currency: trade.currency,
      exit_reasoning: reflection,
      lessons: reflection,
      grade: null,
      tags: trade.tags ?? [],
      url: trade.decisionId && `${gate.publicUrl()}/decisions/${trade.decisionId}`,
    };
  },
});
