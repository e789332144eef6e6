import type { CallToolResult } from "@modelcontextprotocol/client";
import { z } from "zod";
import { dec, decimalSchema, text } from "@/lib/core/decimal";
import { symbolSchema } from "@/lib/core/names";
import type { ShownFacts, ShownQuote } from "@/lib/core/state/as-shown";

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** What Alpaca answered, out of its server's envelope. Undefined for a failure, which can sit inside a success. */
export function payloadOf({ isError, structuredContent }: CallToolResult): unknown {
  const data = !isError && isRecord(structuredContent) ? structuredContent.data : undefined;
  if (!isRecord(data) || "error" in data) return undefined;
  // Structured content must be an object, so a list arrives as `result`.
  return "result" in data ? data.result : data;
}

const account = z.object({ cash: decimalSchema });
const positions = z.array(z.object({ symbol: symbolSchema, qty: decimalSchema, side: z.string().optional() }));
const quote = z.object({ bp: decimalSchema, ap: decimalSchema, t: z.iso.datetime({ offset: true }).optional() });
const bySymbol = z.record(z.string(), z.unknown());

const field = (value: unknown, key: string): unknown => bySymbol.safeParse(value).data?.[key];

function quotesIn(listed: unknown, key?: string): ShownFacts {
  const quotes: Record<string, ShownQuote> = {};
  for (const [symbol, entry] of Object.entries(bySymbol.safeParse(listed).data ?? {})) {
    const { data } = quote.safeParse(key ? field(entry, key) : entry);
    if (data && symbolSchema.safeParse(symbol).success)
      quotes[symbol] = { bid: data.bp, ask: data.ap, ...(data.t && { observedAt: data.t }) };
  }
  return Object.keys(quotes).length > 0 ? { quotes } : {};
}

/** What a reply showed. One that cannot be read showed nothing: it never stands for no cash or no positions. */
export function factsIn(
  tool: string,
  args: Record<string, unknown>,
  payload: unknown,
  ourSymbol: (symbol: string) => string,
): ShownFacts {
  // Prices in another currency are not the ones that the mandate is judged in.
  if (args.currency && args.currency !== "USD") return {};
  switch (tool) {
    case "get_account_info":
      return account.safeParse(payload).data ?? {};
    case "get_all_positions": {
      const held = positions
        .safeParse(payload)
        .data?.map(({ symbol, qty, side }) => [ourSymbol(symbol), side === "short" ? text(dec(qty).abs().neg()) : qty]);
      return held ? { positions: Object.fromEntries(held) } : {};
    }
    case "get_stock_latest_quote":
    case "get_crypto_latest_quote":
      return quotesIn(field(payload, "quotes"));
    case "get_stock_snapshot":
    case "get_crypto_snapshot":
      return quotesIn(field(payload, "snapshots") ?? payload, "latestQuote");
    default:
      return {};
  }
}
