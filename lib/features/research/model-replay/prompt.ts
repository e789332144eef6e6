import type { DecimalText } from "@/lib/core/decimal";
import type { Proposal } from "@/lib/core/messages/decisions";
import type { Outcomes } from "@/lib/core/messages/outcomes";
import { type IsoTime, iso, msOf } from "@/lib/core/time";
import { section } from "@/lib/core/wording";
import { recallOutcomes } from "@/lib/features/memory";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import type { Bars } from "../bars/bar";
import { valueAt } from "../bars/columns";
import { contextAt, type Features } from "../bars/features";
import type { Arm } from "./arm";
import { closeTimeMs } from "./market";
import { maskTimes, maskZone } from "./mask";
import type { ArmName } from "./report";
import type { ReplaySettings } from "./settings";

const RECALLED = 5;
const INDICATOR_DIGITS = 5;

export const INSTRUCTIONS = `You trade one instrument in a simulated account. A gate checks each proposal against the mandate.
A market order fills at the open of the next bar. Answer with one JSON object and nothing else:
{"action": ACTION, "rationale": "why", "usedMemory": [the ids of any past outcomes that you relied on]}
ACTION is one of:
{"type": "order", "symbol": SYMBOL, "side": "buy" or "sell", "qty": "N"}, with any of "limitPrice", "stopLoss", "takeProfit"
{"type": "close", "symbol": SYMBOL}
{"type": "set_stop", "symbol": SYMBOL, "stopLoss": "N"}
{"type": "no_trade"}`;

export interface PromptInputs {
  bars: Bars;
  features: Features;
  settings: ReplaySettings;
}

/** One arm's question at one bar's close. */
export interface ReplayTurn {
  name: ArmName;
  at: IsoTime;
  equity: DecimalText;
  prompt: string;
  identity: Pick<Proposal, "account" | "snapshotId" | "requestId">;
}

function barLines({ bars, settings }: PromptInputs, index: number): string[] {
  const rows = Array.from({ length: settings.window }, (_, row) => {
    const at = index - settings.window + 1 + row;
    const figures = [bars.open, bars.high, bars.low, bars.close, bars.volume].map((column) => valueAt(column, at));
    return [iso(closeTimeMs(bars, at)), ...figures].join(",");
  });
  return ["closed,open,high,low,close,volume", ...rows];
}

function indicatorLines({ features }: PromptInputs, index: number): string[] {
  const { regime, volatilityRegime, session } = contextAt(features, index);
  const numbers = (["atr", "atr_d1", "trend_12h_pct", "trend_24h_pct"] as const)
    .filter((field) => Number.isFinite(valueAt(features[field], index)))
    .map((field) => [field, Number(valueAt(features[field], index).toPrecision(INDICATOR_DIGITS))]);
  return [...Object.entries({ regime, volatility_regime: volatilityRegime, session }), ...numbers]
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `- ${name}: ${value}`);
}

/** Figures only: prose from an earlier answer could bring a guess at the market back into a masked prompt. */
function outcomeLines({ memories }: Outcomes): string[] {
  const lines = memories
    .filter((memory) => memory.type === "episodic")
    .map(({ id, direction, qty, entryPrice, exitPrice, net, closedAt }) => {
      return `- ${JSON.stringify(id)}: ${direction} ${qty} from ${entryPrice} to ${exitPrice}, net ${net}, closed ${closedAt}`;
    });
  return lines.length > 0 ? lines : ["No trade has closed yet."];
}

/** Takes the snapshot and writes the prompt, from bars up to `index` only. */
export async function prepareTurn(
  inputs: PromptInputs,
  arm: Arm,
  name: ArmName,
  index: number,
): Promise<Omit<ReplayTurn, "name" | "equity">> {
  const { bars, features, settings } = inputs;
  const { gate, agent, account } = arm;
  const { id: snapshotId, context, cutoff } = await takeSnapshot(gate, agent, { account });
  // An account's name tells the arm, which the model must not know, and its recent decisions are memory too.
  const state = context.replace(`Account ${account} `, "Account ");
  const recall = { account, snapshotId, symbol: bars.symbol, context: contextAt(features, index), limit: RECALLED };
  const outcomes = name === "memory" ? await recallOutcomes(gate, agent, { ...recall, types: ["episodic"] }) : null;
  const prompt = [
    outcomes ? state : state.replace(/\n\n## Recent decisions.*$/s, ""),
    ...section("Past outcomes (context, not precedent)", outcomes ? outcomeLines(outcomes) : []),
    ...section(`Bars of ${bars.symbol}, ${bars.timeframe} each, oldest first`, barLines(inputs, index)),
    ...section("Indicators", indicatorLines(inputs, index)),
  ].join("\n");
  return {
    at: cutoff,
    prompt: settings.mask ? maskTimes(maskZone(prompt), msOf(cutoff)) : prompt,
    identity: { account, snapshotId, requestId: `bar-${index + 1}` },
  };
}
