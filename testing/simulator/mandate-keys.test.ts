// @module-tag slow
import { expect, test } from "vitest";
import { createDice } from "@/lib/core/dice";
import { type Limits, VENUE_NAMES, type VenueName } from "./model/script";
import { drawOpening } from "./openings";
import { play, type Run } from "./simulate";
import { improvise } from "./weather";

const STEPS = 500;
const EVERY_DAY = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

const addedLimits = ([first = ""]: string[]): Partial<Limits> => ({
  maxDailyLossPct: 4,
  maxDrawdownPct: 8,
  maxPositionRisk: 6000,
  maxSpreadBps: 30,
  maxEntriesPerMinute: 3,
  tradingHours: [
    { days: EVERY_DAY, from: "00:00", to: "15:02" },
    { days: EVERY_DAY, from: "15:04", to: "24:00" },
  ],
  perSymbol: { [first]: { maxOrderNotional: 7000, maxPositionQty: 50, maxPositionRisk: 3000 } },
});

function simulateWithKeys(seed: number, venue: VenueName): Promise<Run> {
  const dice = createDice(seed);
  const opening = drawOpening(dice, venue, seed % 2 === 0);
  return play({ ...opening, mandate: { ...opening.mandate, ...addedLimits(opening.mandate.symbols) } }, function* (checker) {
    const turns = improvise(dice, checker);
    for (let step = 0; step < STEPS; step++) yield turns.next().value;
  });
}

test.each(VENUE_NAMES.flatMap((venue) => [1, 2].map((seed) => [venue, seed] as const)))(
  "%s: seed %i keeps the limits on risk, hours, spread, rate, symbols and percent lost",
  async (venue, seed) => {
    const { violation, reached } = await simulateWithKeys(seed, venue);

    expect(violation).toBeNull();
    expect(reached["entries sent"]).toBeGreaterThan(0);
  },
  120_000,
);
