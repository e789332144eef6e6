import { refusal } from "@/lib/core/errors";
import { mandateSchema } from "@/lib/core/rules";
import { limitOf } from "@/lib/core/rules/per-symbol";
import type { Bars } from "../bars/bar";
import { maskBars, maskMandate } from "./mask";
import type { ArmName } from "./report";
import type { ReplaySettings } from "./settings";

const ARMS: Record<ReplaySettings["memory"], ArmName[]> = { off: ["no-memory"], on: ["memory"], both: ["no-memory", "memory"] };

/** Refuses what cannot be replayed, before anything is stored or paid for. */
export function planReplay(bars: Bars, { window, every, mask, memory, mandate: given }: ReplaySettings) {
  const count = bars.close.length;
  if (count <= window)
    throw refusal("invalid_input", `window: the replay needs more than ${window} bars, and there are ${count}.`);
  const { approvalNotional, secondApprovalNotional: _, ...mandate } = given ?? mandateSchema.parse({ symbols: [bars.symbol] });
  if (!mandate.symbols.includes(bars.symbol))
    throw refusal("invalid_input", `mandate.symbols: it does not list ${bars.symbol}, so every entry would be rejected.`);
  const notes = [
    approvalNotional !== undefined && "Nobody approves orders in a replay, so approvalNotional was left out of the mandate.",
    mask && mandate.instructions !== undefined && "The mandate's instructions were left out, because they may name the market.",
    mask &&
      limitOf(mandate, bars.symbol, "maxPositionQty") !== undefined &&
      "maxPositionQty was rescaled and rounded down to one digit, to hide the price.",
    !mask && "Symbol and dates were shown, so the model may have known what came next from its training.",
  ];
  return {
    bars: mask ? maskBars(bars) : bars,
    mandate: mask ? maskMandate(mandate, bars) : mandate,
    arms: ARMS[memory],
    steps: Math.ceil((count - window) / every),
    notes: notes.filter((note) => note !== false),
  };
}

/** The bars and the mandate as the gate and the model will have them. */
export type ReplayPlan = ReturnType<typeof planReplay>;
