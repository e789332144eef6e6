import type { Side } from "../action";
import type { DecimalText } from "../decimal";
import type { IsoTime } from "../time";
import type { RoundTrip, TradeOrigin } from "../trade";
import type { Split } from "../venue-read";

/** A fill as the log keeps it: a list, since a history may hold a million. `rest` holds the fields that few fills have. */
export type PackedFill = [
  id: string,
  orderId: string,
  at: IsoTime,
  symbol: string,
  side: Side,
  qty: DecimalText,
  price: DecimalText,
  fee: DecimalText,
  rest?: Record<string, string | boolean | undefined>,
];

export interface ChunkParts {
  fills?: PackedFill[];
  splits?: Omit<Split, "kind">[];
  /** One with the id of an earlier trade replaces it. */
  trades?: RoundTrip[];
  /** Ids of trades that fills found since have shown to be no trades. */
  withdrawn?: string[];
  /** A journal's beliefs and plans, as it stated them. */
  beliefs?: object[];
  plans?: object[];
}

/** Part of an import. It counts for nothing until a `history.imported` names its `importId`. */
export interface HistoryChunk extends ChunkParts {
  importId: string;
  origin: TradeOrigin;
  /** Of the fills that name none. */
  currency: string;
}

export interface HistoryImported {
  importId: string;
  by: string;
  origin: "file" | "sync";
  format: string;
  venue: string;
  /** In the source. */
  fills: number;
  newFills: number;
  newTrades: number;
  /** These describe the whole account after the import. */
  trades: number;
  net: Record<string, DecimalText>;
  open: Record<string, DecimalText>;
  gaps: string[];
  /** What a journal says is open. */
  reportedOpen?: Record<string, DecimalText>;
}
