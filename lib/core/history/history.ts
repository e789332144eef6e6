import type { Side } from "../action";
import type { DecimalText } from "../decimal";
import type { IsoTime } from "../time";
import type { RoundTrip } from "../trade";

export interface HistoryFill {
  /** Unique at its venue, and the same by file, by sync and through the gate. Made from its fields where the venue gives none. */
  id: string;
  orderId: string;
  at: IsoTime;
  symbol: string;
  side: Side;
  qty: DecimalText;
  price: DecimalText;
  /** A cost; a rebate is negative. */
  fee: DecimalText;
  /** For a sale, where the format tells the two apart: of something held, or short. */
  sale?: "long" | "short";
  /** Of its price and profit, if not the history's. */
  currency?: string;
  /** If not that of its price. */
  feeCurrency?: string;
  /** The fee was taken from the asset traded, and so from the position. */
  feeInAsset?: boolean;
  multiplier?: DecimalText;
  /** Profit before fees as the venue states it, where prices and quantities cannot give it. */
  realized?: DecimalText;
  /** The signed position before this fill, where the venue states it. */
  startPosition?: DecimalText;
  /** The venue says that it only reduced a position, which may be older than the history. */
  closes?: boolean;
  /** Keeps apart positions that one symbol holds at once, as in a hedging account. */
  book?: string;
  stopLoss?: DecimalText;
}

export interface HistorySplit {
  id: string;
  at: IsoTime;
  symbol: string;
  /** New units per old unit. */
  ratio: DecimalText;
}

export interface ReportedBelief {
  id: string;
  proposition: string;
  alpha: number;
  beta: number;
  sampleSize: number;
  at: IsoTime;
  strategy?: string;
  symbol?: string;
}

export interface ReportedPlan {
  id: string;
  triggerType: string;
  /** JSON text, as is `plannedAction`. */
  triggerCondition: string;
  plannedAction: string;
  reasoning: string;
  status: string;
  priority: number;
  expiresAt: IsoTime | null;
}

/** What a trading history holds, whatever its format and whether it came by file or by sync. */
export interface History {
  format: string;
  venue: string;
  currency: string;
  /** Oldest first, by the file's own times, which may be finer than `at`. Each fill is here once. */
  fills: HistoryFill[];
  splits?: HistorySplit[];
  /** From a journal, which keeps whole trades and no fills. `open` is its signed quantity by symbol. */
  reported?: { trades: RoundTrip[]; open: Record<string, DecimalText>; beliefs: ReportedBelief[]; plans: ReportedPlan[] };
  /** What the source is known to lack, in a sentence each. */
  gaps?: string[];
  /** How many fills the file listed again. */
  repeats: number;
  /** How many records of each other type were passed over. */
  skipped: Record<string, number>;
}
