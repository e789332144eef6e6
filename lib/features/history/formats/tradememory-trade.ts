import { type DecimalText, dec, text } from "@/lib/core/decimal";
import { type IsoTime, plusSeconds } from "@/lib/core/time";
import type { RoundTrip, TradeContext } from "@/lib/core/trade";
import type { EpisodicRow, TradeRecord } from "./tradememory-rows";

/** A trade is in either table, or in both under one id. `row` is the first of them that states its result. */
export interface TradeRows {
  row: TradeRecord | EpisodicRow;
  record?: TradeRecord;
  episode?: EpisodicRow;
}

type Stated<Fields> = { [Key in keyof Fields]?: NonNullable<Fields[Key]> };

export const stated = <Fields extends object>(fields: Fields): Stated<Fields> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined)) as Stated<Fields>;

/** Zero stands for unknown in sizes and prices. */
const known = (...values: (DecimalText | null | undefined)[]): DecimalText | null =>
  values.find((value) => value && dec(value).gt(0)) ?? null;

export const lotSizeOf = ({ record, episode }: TradeRows): DecimalText | null => known(record?.lot_size, episode?.lot_size);

function timesOf({ row, record, episode }: TradeRows): { openedAt: IsoTime | null; closedAt: IsoTime } {
  const forwarded = row.id.startsWith("ord-");
  const recordedHold = record?.hold_duration ? record.hold_duration * (forwarded ? 1 : 60) : null;
  const holdSeconds = episode?.hold_duration_seconds ?? recordedHold;
  const held = holdSeconds !== null && holdSeconds >= 0;
  const entryTime = episode?.context_json?.entry_time;
  // Only the journal's and the proxy's own records are stamped at entry. Everything else is stamped at exit.
  if (record && (record.exit_timestamp || forwarded || !episode)) {
    const closedAt = record.exit_timestamp ?? episode?.timestamp ?? plusSeconds(record.timestamp, held ? holdSeconds : 0);
    if (closedAt > record.timestamp) return { openedAt: entryTime ?? record.timestamp, closedAt };
  }
  const closedAt = record?.exit_timestamp ?? episode?.timestamp ?? row.timestamp;
  return { openedAt: entryTime ?? (held ? plusSeconds(closedAt, -holdSeconds) : null), closedAt };
}

function contextOf({ record, episode }: TradeRows, entryPrice: DecimalText | null): TradeContext {
  const notes = { ...stated(record?.market_context ?? {}), ...stated(episode?.context_json ?? {}) } as NonNullable<
    EpisodicRow["context_json"]
  >;
  return stated({
    text: notes.description,
    regime: episode?.context_regime ?? notes.regime,
    volatilityRegime: episode?.context_volatility_regime ?? notes.volatility_regime,
    session: episode?.context_session ?? notes.session,
    atrD1: episode?.context_atr_d1 ?? notes.atr_d1 ?? notes.atr,
    atrH1: episode?.context_atr_h1 ?? notes.atr_h1,
    spreadAsAtrPct: notes.spread_as_atr_pct,
    drawdownPct: notes.drawdown_pct,
    price: entryPrice === null ? null : Number(entryPrice),
  });
}

export function mergedTrade(tradeRows: TradeRows, facts: Pick<RoundTrip, "symbol" | "net" | "currency">): RoundTrip {
  const { row, record, episode } = tradeRows;
  const peakQty = lotSizeOf(tradeRows);
  const entryPrice = known(episode?.entry_price, record?.market_context?.entry_price, record?.market_context?.price);
  const tags = [...new Set([...(record?.tags ?? []), ...(episode?.tags ?? [])])];
  return {
    id: row.id,
    ...facts,
    direction: row.direction,
    ...timesOf(tradeRows),
    peakQty,
    entryPrice,
    exitPrice: record?.exit_price ?? episode?.exit_price ?? null,
    size: known(episode?.context_json?.notional) ?? (peakQty && entryPrice ? text(dec(peakQty).times(entryPrice)) : null),
    r: record?.pnl_r ?? episode?.pnl_r ?? null,
    context: contextOf(tradeRows, entryPrice),
    ...stated({
      strategy: record?.strategy ?? episode?.strategy,
      confidence: record?.confidence ?? episode?.confidence,
      reasoning: record?.reasoning,
      reflection: episode?.reflection ?? record?.lessons,
      tags: tags.length > 0 ? tags : null,
      maxAdverseExcursion: episode?.max_adverse_excursion,
    }),
  };
}
