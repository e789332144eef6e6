import type { Side } from "@/lib/core/action";
import type { DecimalText } from "@/lib/core/decimal";
import type { IsoTime } from "@/lib/core/time";

export interface HistoryFill {
  /** The venue's id. */
  id: string;
  orderId: string;
  at: IsoTime;
  symbol: string;
  side: Side;
  qty: DecimalText;
  price: DecimalText;
  fee: DecimalText;
  /** For a sale, where the format tells the two apart: of something held, or short. */
  sale?: "long" | "short";
}

/** What a trading history file holds, whatever its format. */
export interface History {
  format: string;
  venue: string;
  currency: string;
  /** Oldest first, by the file's own times, which may be finer than `at`. Each fill is here once. */
  fills: HistoryFill[];
  /** How many fills the file listed again. */
  repeats: number;
  /** How many records of each other type were passed over. */
  skipped: Record<string, number>;
}
