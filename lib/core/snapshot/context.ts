import { type ContextMemory, memorySections } from "@/lib/core/memory/context";
import { type DecimalText, dec, rounded, text } from "../decimal";
import { multiplierOf } from "../instruments/value";
import type { Snapshot } from "../messages/decisions";
import { type Mandate, RULES } from "../rules";
import { isPassed } from "../rules/groups";
import { isOutsideHours } from "../rules/hours";
import { limitOf } from "../rules/per-symbol";
import { spreadIsTooWide } from "../rules/prices";
import { quoted, section } from "../wording";
import { contractOf, cooldownEnd, heldAtCost, isReconciled, unpricedIn, usableQuote } from "../world/figures";
import { marginSummaryOf } from "../world/margin";
import { riskAtStops } from "../world/stop-risk";
import type { LossRoom, World } from "../world/world";

type Figures = Omit<Snapshot, "context" | "layers" | "id">;

function stateLines(figures: Figures, world: World, mandate: Mandate): string[] {
  const { halt, dailyLossLatched, drawdownLatched, closingOnLoss } = world.mandate;
  return [
    `Account ${figures.account} (${figures.evidence}) as of ${figures.cutoff}. State: ${figures.status}. Market: ${world.venue.market}.`,
    ...figures.codes.map((code) => `Withholding entries: ${RULES[code].failure} (${code}).`),
    ...(world.venue.unsupported ? [world.venue.unsupported] : []),
    ...(isOutsideHours(mandate, figures.cutoff)
      ? ["It is outside the mandate's trading hours: no entries until a window begins."]
      : []),
    ...(halt ? [`Entries are halted (${halt}) until an operator resumes.`] : []),
    ...(dailyLossLatched ? ["The daily loss limit was passed: no entries until the next trading day."] : []),
    ...(drawdownLatched ? ["The drawdown limit was passed: no entries until an operator resumes."] : []),
    ...(halt === "flatten" || closingOnLoss ? ["The gate is closing every position itself, and takes no entry meanwhile."] : []),
  ];
}

function groupLines({ mandate: { groups = [] } }: World): string[] {
  const left = (room: DecimalText): DecimalText => (dec(room).lt(0) ? "0" : amount(room));
  const lossPart = (name: string, loss: LossRoom | undefined, until: string): string[] =>
    !loss
      ? []
      : [
          isPassed(loss)
            ? `its ${name} limit was passed, so no entries until ${until}`
            : `${left(loss.room)} left of its ${name} limit`,
        ];
  return groups.map(({ name, version, othersKnown, grossRoom, assets = [], dailyLoss, drawdown }) => {
    const parts = [
      ...(othersKnown ? [] : ["no entries until every other member has been read (group_unavailable)"]),
      ...(grossRoom === undefined ? [] : [`room for ${left(grossRoom)} of gross exposure`]),
      ...assets.map(
        ({ asset, buy, sell }) => `room in ${asset} for ${left(buy)} long${sell === undefined ? "" : ` and ${left(sell)} short`}`,
      ),
      ...lossPart("daily loss", dailyLoss, "its next trading day"),
      ...lossPart("drawdown", drawdown, "an operator resumes the group"),
    ];
    return `- ${name}, version ${version}: ${parts.join("; ") || "no limit binds these symbols"}`;
  });
}

const amount = (figure: DecimalText): DecimalText => rounded(dec(figure), dec(figure).abs().lt(1) ? 8 : 2);

function capitalLines(figures: Figures, world: World, mandate: Mandate): string[] {
  const margin = marginSummaryOf(world, mandate);
  if (!margin) return [`Cash ${figures.cash}, of which ${figures.available} is available.`];
  const { equity, marginUsed, freeMargin, grossExposure, leverage, maintenance } = margin;
  const used = leverage === null ? "" : `, which is leverage of ${amount(leverage)}`;
  const atCost = heldAtCost(world);
  const unpriced = unpricedIn(world, mandate).filter((symbol) => !atCost.includes(symbol));
  return [
    `Cross-margin account. Equity ${amount(equity)}, margin used ${amount(marginUsed)}, free margin ${amount(freeMargin)}.`,
    `Gross exposure ${amount(grossExposure)}${used}. The mandate allows leverage of ${mandate.maxLeverage ?? 1}.`,
    ...(dec(maintenance).gt(0)
      ? [`The venue liquidates if equity falls to the maintenance margin, which is ${amount(maintenance)}.`]
      : []),
    ...(unpriced.length > 0 ? [`These figures use the last mark of ${unpriced.join(", ")}, for want of a usable quote.`] : []),
    ...(atCost.length > 0 ? [`These figures use the cost of ${atCost.join(", ")}, for want of any price.`] : []),
  ];
}

/** Nothing for a plain share or coin. */
function contractParts(world: World, symbol: string): string[] {
  const { kind = "spot", tick, minNotional, unsupported } = world.venue.instruments[symbol] ?? {};
  const multiplier = multiplierOf(contractOf(world, symbol));
  return [
    kind !== "spot" && kind,
    multiplier && `one unit is worth ${multiplier} times its price`,
    tick && `tick ${tick}`,
    minNotional && `the smallest entry is worth ${minNotional}`,
    unsupported && `no entries (${unsupported})`,
  ].filter((part) => typeof part === "string");
}

function portfolioLines(figures: Figures, world: World, mandate: Mandate): string[] {
  if (!isReconciled(world) || figures.codes.includes("portfolio_stale")) {
    return ["Cash and positions are not confirmed by the venue just now, so none are listed. That does not mean there are none."];
  }
  const positions = Object.entries(world.portfolio.positions).map(([symbol, { qty, avgCost }]) => {
    const since = world.portfolio.holdings[symbol];
    const stops = world.venue.legs
      .filter((leg) => leg.symbol === symbol && leg.kind === "stopLoss")
      .map(({ price, limitPrice }) => (limitPrice ? `${price} (a stop-limit, which does not fill beyond ${limitPrice})` : price));
    const liquidation = figures.liquidationPrices[symbol];
    return `- ${symbol}: ${qty} at an average cost of ${avgCost}${since ? `, held since ${since}` : ""}${stops.length > 0 ? `, stop at ${stops.join(" and ")}` : ""}${liquidation ? `, liquidated at a mark of ${dec(liquidation).prec(6, 1)}` : ""}`;
  });
  return [...capitalLines(figures, world, mandate), ...(positions.length > 0 ? positions : ["No positions."])];
}

/** The room depends on the stop, which only the agent knows, so it is given what it needs to work that out. */
function riskParts(figures: Figures, world: World, mandate: Mandate, symbol: string): string[] {
  const limit = limitOf(mandate, symbol, "maxPositionRisk");
  if (limit === undefined || !isReconciled(world) || figures.codes.includes("portfolio_stale")) return [];
  const risk = amount(text(riskAtStops(world, mandate, symbol)));
  return [`${risk} of ${limit} is at risk at its stops, and an entry with a near stop may be larger than this room`];
}

function marketLines(figures: Figures, world: World, mandate: Mandate): string[] {
  return world.market.asked.map((symbol) => {
    const quote = usableQuote(world, mandate, symbol);
    const room = figures.capacity[symbol];
    const cooling = cooldownEnd(world, mandate, symbol);
    const parts = [
      quote ? `bid ${quote.bid}, ask ${quote.ask}${quote.mark ? `, mark ${quote.mark}` : ""}` : "no usable quote",
      ...contractParts(world, symbol),
      ...(world.venue.instruments[symbol]?.halted ? ["halted by the venue"] : []),
      ...(cooling ? [`cooling down until ${cooling}`] : []),
      ...(spreadIsTooWide(world, mandate, symbol) ? ["the spread is too wide for an entry"] : []),
      ...riskParts(figures, world, mandate, symbol),
      `room to buy ${room?.buy ?? 0} and to sell ${room?.sell ?? 0}`,
    ];
    return `- ${symbol}: ${parts.join("; ")}`;
  });
}

/** The snapshot as text for a prompt. It lists only reconciled positions. */
export function contextOf(figures: Figures, world: World, mandate: Mandate, memory: ContextMemory): string {
  const { symbols: _, instructions, perSymbol = {}, ...limits } = mandate;
  const limitLines = Object.entries(limits)
    .filter(([, value]) => value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, value]) => `- ${key}: ${typeof value === "object" ? JSON.stringify(value) : value}`);
  const ownLines = Object.entries(perSymbol).map(
    ([symbol, own]) => `- For ${symbol}, in place of the general limits of the same name: ${JSON.stringify(own)}`,
  );
  const orderLines = world.venue.orders.map(
    ({ side, unfilledQty, symbol, limitPrice, status }) =>
      `- ${side} ${unfilledQty} ${symbol} at ${limitPrice ?? "market"} (${status})`,
  );
  return [
    "# Trading snapshot",
    ...stateLines(figures, world, mandate),
    ...section("Portfolio", portfolioLines(figures, world, mandate)),
    ...section("Open orders", orderLines),
    ...section("Market", marketLines(figures, world, mandate)),
    ...section(`Mandate, version ${figures.mandateVersion}`, [...limitLines, ...ownLines]),
    ...section("Groups, whose room other accounts share", groupLines(world)),
    ...section("The owner's notes (they change no limit)", instructions ? quoted(instructions) : []),
    ...memorySections(memory, figures.cutoff),
  ].join("\n");
}
