export interface Difference {
  why: string;
  /** By scenario title: the steps that end otherwise than on paper. Every other step must still pass. */
  steps: Record<string, number[]>;
}

export const ALPACA_DIFFERENCES: Difference[] = [
  {
    why: "Alpaca's fills carry no fee: fees are separate activities, and one in the asset exists only for crypto.",
    steps: {
      "Post-settlement feedback": [8],
      "Unresolved orders": [11],
      "A fee taken in the asset leaves less to sell": [2, 3],
      "The fee needs capital too": [2],
      "Size is capped after losses, and a fee can make one": [7, 8],
    },
  },
  {
    why: "A stock's step is 1 or 0.000000001, never 0.01.",
    steps: { "Sizes are exact decimals": [2, 3] },
  },
  {
    why: "Legs are linked, so cancelling the target would cancel the stop, and is refused.",
    steps: { "A cancelled target does not fill later": [3, 6] },
  },
  {
    why: "Legs hold their shares, so Alpaca would not let an outside order sell them.",
    steps: { "A stop shrinks with its position and ignores the holding period": [5, 7] },
  },
  {
    why: "Alpaca refuses an order that would take a position through zero.",
    steps: { "A flip is sized by the position that it leaves": [4] },
  },
  {
    why: "Without reduce-only, a close is never sized from an unknown entry, and waits for an unknown sale.",
    steps: {
      "Closing an unknown entry starts the cooldown from the sale": [5, 10],
      "An unknown entry can be closed in parts": [6],
      "Closing part of an unknown entry is no exit": [8],
      "A flip that was lost does not block the close": [5],
    },
  },
  {
    why: "Alpaca's balances carry no date, so a frozen one that agrees with the fills is never stale.",
    steps: {
      "A balance that is missing or old is not a balance": [6],
      "An age exactly at its limit passes": [13],
    },
  },
];
