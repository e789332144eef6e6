import type { Side } from "../action";
import type { DecimalText } from "../decimal";
import type { ContractTerms } from "../instruments/margin";
import type { Leg, OrderRole, OrderStatus } from "../order";
import type { IsoTime } from "../time";
import type { Instrument, Quote, Stamp } from "../venue-read";

/** From the mildest to the strictest. */
export const HALT_LEVELS = ["pause", "full", "flatten"] as const;
export type HaltLevel = (typeof HALT_LEVELS)[number];

export interface OpenOrder {
  /** Our decision's id, or the venue's id for an order that someone else placed. */
  id: string;
  /** Null for an order that someone else placed. */
  requestId: string | null;
  symbol: string;
  side: Side;
  unfilledQty: DecimalText;
  limitPrice: DecimalText | null;
  /** What it was valued at when it was sent. */
  sentPrice: DecimalText | null;
  /** An entry's own stop, unless that has been cancelled. */
  stopLoss?: DecimalText;
  role: OrderRole;
  status: OrderStatus;
}

/** The value of positions and open entries on each side. */
export interface Exposure {
  long: DecimalText;
  short: DecimalText;
}

export interface LossRoom {
  latched: boolean;
  /** How much more may be lost. */
  room: DecimalText;
}

/**
 * What a member may know of a group: the room under each limit that it has, which is negative past the limit. The limits of
 * this version, less the room, give the group's totals, to someone who may read those.
 */
export interface GroupFacts {
  name: string;
  version: number;
  /** Whether every other member has had a fresh, reconciled read in time. */
  othersKnown: boolean;
  grossRoom?: DecimalText;
  /** For each limited asset among this world's symbols: the room on each side that the account may open. */
  assets?: { asset: string; symbols: string[]; buy: DecimalText; sell?: DecimalText }[];
  dailyLoss?: LossRoom;
  drawdown?: LossRoom;
}

export interface MandateFacts {
  version: number;
  /** Names the stored mandate. */
  hash: string;
  /** The strictest of its own and its groups'. */
  halt: HaltLevel | null;
  dailyLossLatched: boolean;
  drawdownLatched: boolean;
  /** Set while `onLoss` is closing every position. */
  closingOnLoss?: true;
  /** Left out while there are none. */
  waitingHolds?: number;
  /** Left out if it is in none. */
  groups?: GroupFacts[];
}

export interface MarketFacts {
  /** The symbols that the agent asked about, or the mandate's. */
  asked: string[];
  /** For those, and whatever is held or on order. A null quote is one that the venue did not have. */
  quotes: Record<string, Quote | null>;
}

export interface PositionFacts {
  qty: DecimalText;
  avgCost: DecimalText;
  /** The last good mark, for when the quote is not usable. */
  mark: DecimalText;
  /** The quantity is only what our exits took off an entry whose fills have not been seen yet. */
  exitAhead?: true;
  /** Its quote is too wide for the mid to mean much. */
  keepsMark?: true;
  /** On a margin account: it has never had a price, so `mark` is only its cost. */
  atCost?: true;
}

/** A position that the venue's view shows and our ledger lacks, where the view may only be behind. */
export interface ShownPosition {
  qty: DecimalText;
  /** The view has no date, and is as the position stood before a recent fill. */
  doubted?: true;
}

export interface PortfolioFacts {
  readable: boolean;
  agreement: "reconciled" | "lagging" | "mismatch";
  cash: DecimalText;
  positions: Record<string, PositionFacts>;
  /** During an unexplained difference: the venue's quantity less ours. */
  excess: Record<string, DecimalText>;
  shown?: Record<string, ShownPosition>;
  /** The venue's own figures, while its view agrees with the ledger. Null where it says that there is none. */
  liquidationPrices?: Record<string, DecimalText | null>;
  /** Symbol → when it was opened; null where that is not known. */
  holdings: Record<string, IsoTime | null>;
  /** Symbol → when it was last exited. */
  exits: Record<string, IsoTime>;
  dayStartEquity: DecimalText | null;
  peakEquity: DecimalText | null;
  losingStreak: number;
}

export interface OwedStop {
  price: DecimalText;
  qty?: DecimalText;
}

export interface VenueFacts {
  name: string;
  market: "open" | "closed" | "unavailable";
  instruments: Record<string, Instrument>;
  /** The terms last read of the symbols that `instruments` lacks. */
  remembered?: Record<string, ContractTerms>;
  /** Set on a margin account. */
  leverage?: DecimalText;
  /** Why the account can make no entry, and what to change. */
  unsupported?: string;
  orders: OpenOrder[];
  legs: Leg[];
  /** Symbol → the prices of stops that are on their way to the venue, or off it for a while. */
  owedStops?: Record<string, DecimalText[]>;
  /** The same stops with the quantity that each adds to those that stand. One without is for the whole position. */
  owedCover?: Record<string, OwedStop[]>;
  feeBps: DecimalText;
  /** Whether the venue itself keeps an exit from passing through zero. */
  reduceOnly: boolean;
  /** Whether cancelling one protective leg cancels the other. */
  linkedLegs: boolean;
  /** The venue refuses an order that could fill against another of the account's. */
  refusesCrossing?: true;
  /** The venue has no `day` orders. */
  noDayOrders?: true;
  /** Though its legs are linked, the gate can cancel a target and place its stop again. */
  splitsPairs?: true;
  /** What is left of the venue's rate limit is kept for exits. */
  rationed?: true;
  /** The symbols whose stop the gate is putting back, or will once an exit has ended. */
  restoring?: string[];
}

/** Times and sequence numbers are kept apart from values, so that values which repeat are stored once. */
export interface Stamps {
  /** The cutoff, and the account's version then. */
  gate: Stamp;
  mandateAt: IsoTime;
  market: Stamp | null;
  portfolio: Stamp | null;
  quotes: Record<string, Stamp>;
}

/** An account's world at one moment. The snapshot seen and the pre-submit state are each one of these. */
export interface World {
  mandate: MandateFacts;
  market: MarketFacts;
  portfolio: PortfolioFacts;
  venue: VenueFacts;
  stamps: Stamps;
}

export const FACT_LAYERS = ["mandate", "market", "portfolio", "venue"] as const;
export type FactLayer = (typeof FACT_LAYERS)[number];

export const cutoffOf = (world: World): IsoTime => world.stamps.gate.observedAt;
