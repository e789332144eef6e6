import type { Tone } from "@/components/ui/tone";
import { HALT_LEVELS, type HaltLevel } from "@/lib/core/world/world";

export const HALT_EFFECTS: Record<HaltLevel, string> = {
  pause: "New entries are rejected. Working orders stay, and exits still pass.",
  full: "New entries are rejected, working entries are cancelled and held orders are voided. Positions stay open, and exits still pass.",
  flatten:
    "New entries are rejected, working entries are cancelled and held orders are voided. The gate closes every position at market, until someone resumes.",
};

/** As in "Halted by ann". */
export const HALT_TITLES: Record<HaltLevel, string> = { pause: "Paused", full: "Halted", flatten: "Flatten ordered" };

export const isHaltLevel = (kind: string): kind is HaltLevel => HALT_LEVELS.some((level) => level === kind);

export const toneOfStop = (kind: string): Tone => (kind === "pause" ? "warn" : "bad");
