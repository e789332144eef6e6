import { type ContextMemory, memorySections } from "@/lib/core/memory/context";
import type { Snapshot } from "../messages/decisions";
import { type Mandate, RULES } from "../rules";
import { quoted, section } from "../wording";
import { cooldownEnd, isReconciled, usableQuote } from "../world/figures";
import type { World } from "../world/world";

type Figures = Omit<Snapshot, "context" | "layers" | "id">;

function stateLines(figures: Figures, world: World): string[] {
  const { halt, dailyLossLatched, drawdownLatched } = world.mandate;
  return [
    `Account ${figures.account} (${figures.evidence}) as of ${figures.cutoff}. State: ${figures.status}. Market: ${world.venue.market}.`,
    ...figures.codes.map((code) => `Withholding entries: ${RULES[code].failure} (${code}).`),
    ...(halt ? [`An operator has halted entries (${halt}).`] : []),
    ...(dailyLossLatched ? ["The daily loss limit was passed: no entries until the next trading day."] : []),
    ...(drawdownLatched ? ["The drawdown limit was passed: no entries until an operator resumes."] : []),
  ];
}

function portfolioLines(figures: Figures, world: World): string[] {
  if (!isReconciled(world) || figures.codes.includes("portfolio_stale")) {
    return ["Cash and positions are not confirmed by the venue just now, so none are listed. That does not mean there are none."];
  }
  const positions = Object.entries(world.portfolio.positions).map(([symbol, { qty, avgCost }]) => {
    const since = world.portfolio.holdings[symbol];
    const stops = world.venue.legs
      .filter((leg) => leg.symbol === symbol && leg.kind === "stopLoss")
      .map(({ price, limitPrice }) => (limitPrice ? `${price} (a stop-limit, which does not fill beyond ${limitPrice})` : price));
    return `- ${symbol}: ${qty} at an average cost of ${avgCost}${since ? `, held since ${since}` : ""}${stops.length > 0 ? `, stop at ${stops.join(" and ")}` : ""}`;
  });
  return [
    `Cash ${figures.cash}, of which ${figures.available} is available.`,
    ...(positions.length > 0 ? positions : ["No positions."]),
  ];
}

function marketLines(figures: Figures, world: World, mandate: Mandate): string[] {
  return world.market.asked.map((symbol) => {
    const quote = usableQuote(world, mandate, symbol);
    const room = figures.capacity[symbol];
    const cooling = cooldownEnd(world, mandate, symbol);
    const parts = [
      quote ? `bid ${quote.bid}, ask ${quote.ask}` : "no usable quote",
      ...(world.venue.instruments[symbol]?.halted ? ["halted by the venue"] : []),
      ...(cooling ? [`cooling down until ${cooling}`] : []),
      `room to buy ${room?.buy ?? 0} and to sell ${room?.sell ?? 0}`,
    ];
    return `- ${symbol}: ${parts.join("; ")}`;
  });
}

/** The snapshot as text for a prompt. It lists only reconciled positions. */
export function contextOf(figures: Figures, world: World, mandate: Mandate, memory: ContextMemory): string {
  const { symbols: _, instructions, ...limits } = mandate;
  const limitLines = Object.entries(limits)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, value]) => `- ${key}: ${typeof value === "object" ? JSON.stringify(value) : value}`);
  const orderLines = world.venue.orders.map(
    ({ side, unfilledQty, symbol, limitPrice, status }) =>
      `- ${side} ${unfilledQty} ${symbol} at ${limitPrice ?? "market"} (${status})`,
  );
  return [
    "# Trading snapshot",
    ...stateLines(figures, world),
    ...section("Portfolio", portfolioLines(figures, world)),
    ...section("Open orders", orderLines),
    ...section("Market", marketLines(figures, world, mandate)),
    ...section(`Mandate, version ${figures.mandateVersion}`, limitLines),
    ...section("The owner's notes (they change no limit)", instructions ? quoted(instructions) : []),
    ...memorySections(memory, figures.cutoff),
  ].join("\n");
}
