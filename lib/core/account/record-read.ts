import { type Decimal, dec, text } from "../decimal";
import { sameJson } from "../json-patch";
import type { Leg, Order } from "../order";
import { failedCodes } from "../policy/checks";
import { accountChecks, quoteChecks } from "../policy/health";
import { distinctSorted } from "../records";
import type { AccountState, OutsideOrder } from "../state/account-state";
import { FEED_CODES, type FeedProblem, hasExpired } from "../state/account-state";
import type { IsoTime } from "../time";
import type { VenueRead } from "../venue-read";
import type { World } from "../world/world";
import { ourDecision, type Recalled } from "./activity";
import { advanceAwaitedCloses } from "./awaited-closes";
import type { Observation } from "./build-world";
import { buildWorld } from "./build-world";
import { checkUnexplainedCash } from "./cash";
import { noteClockSetBack } from "./clock-set-back";
import { noteClosing } from "./closing";
import { noteContracts, noteUnsupported } from "./contracts";
import type { Draft } from "./draft";
import { cancelStrayLegs, oweDroppedLegs, splitLegs } from "./dropped-legs";
import { bookActivityAndFees, lessDeferredFees } from "./estimated-fees";
import { advanceExits } from "./exit-steps";
import { checkProtection, checkTakenStops, reconcileHoldings } from "./holdings";
import { noteKeyExpiry } from "./key-expiry";
import { checkLosses } from "./losses";
import { endDayEntries, endEntriesInCooldown, endExitsWithoutPosition, trimExits } from "./maintain-orders";
import { LEAST_EXPIRY_GRACE_SECONDS, noteLookup, noteVenueOrder } from "./orders";
import { type Acceptance, openPortfolio, reconcilePortfolio } from "./reconcile";
import { dropNeedlessRestores, restoreLegs } from "./restore-legs";
import { checkReportedFills, noteFiredLegs, oweEntryLegs, setAsideStrayLegs } from "./separate-legs";
import { oweRestOfCloses } from "./short-closes";
import { keepStopCover } from "./stop-cover";
import { trustedView } from "./view-lag";

function problemsIn(codes: readonly string[], symbol?: string): FeedProblem[] {
  return FEED_CODES.filter((code) => codes.includes(code)).map((code) => (symbol === undefined ? { code } : { code, symbol }));
}

function quoteProblems({ mandate, ledger, feed }: AccountState, world: World, requested: readonly string[]): FeedProblem[] {
  if (world.venue.market === "closed") return [];
  // A venue that did not answer says nothing about its quotes, and no read says anything about a symbol that it did not ask for.
  const seen = new Set(world.venue.market === "open" ? requested : []);
  const earlier = new Map(feed.problems.map(({ code, symbol }) => [symbol, [code]]));
  return distinctSorted([...mandate.rules.symbols, ...Object.keys(ledger.positions)]).flatMap((symbol) =>
    problemsIn(seen.has(symbol) ? failedCodes(quoteChecks(world, mandate.rules, symbol)) : (earlier.get(symbol) ?? []), symbol),
  );
}

/** Records that a feed died or came back, or that the market opened or closed. No rule reads this: each judges its own read. */
function noteFeed(draft: Draft, observation: Observation, requested: readonly string[]): void {
  const { state } = draft;
  if (state.config.judgeOnly) return;
  const world = buildWorld(state, observation, draft.now, [...requested]);
  const { market } = world.venue;
  const problems = [
    ...problemsIn(failedCodes(accountChecks(world, state.mandate.rules))),
    ...quoteProblems(state, world, requested),
  ];
  const earlier = state.feed.problems.map(({ since: _, ...problem }) => problem);
  if (market !== state.feed.market || !sameJson(problems, earlier)) draft.emit("feed.changed", { problems, market });
}

export interface ReadToRecord {
  observation: Observation;
  /** The symbols whose quotes the read asked for. */
  symbols: readonly string[];
  /** The open orders that the read looked up, as they stood when it began. */
  asked: readonly Order[];
  askedAt: IsoTime;
  bookedIds: ReadonlySet<string>;
  recalled: Recalled;
  acceptance: Acceptance | null;
  equityIntervalMs: number;
  /** For a member of a group: how far its positions' value may move before a reading is stored. */
  groupTolerance?: Decimal;
}

function withMissing<Item extends { venueOrderId?: string }>(listed: Item[], earlier: readonly Item[]): Item[] {
  const ids = new Set(listed.map(({ venueOrderId }) => venueOrderId));
  return [...listed, ...earlier.filter(({ venueOrderId }) => !ids.has(venueOrderId))];
}

/** With `keepMissing`, what has left the book is still counted. */
function noteBook(draft: Draft, book: NonNullable<VenueRead["book"]>, recalled: Recalled, keepMissing: boolean): void {
  const listed: OutsideOrder[] = [];
  for (const theirs of book.orders) {
    const id = ourDecision(draft.state, recalled, theirs.clientOrderId);
    const ours = id === null ? null : (draft.state.orders[id] ?? recalled.get(id));
    // One that we hold to be open has a lookup of its own, and one that has ended since the read is old news.
    if (ours?.status === "not_placed" || ours?.status === "unknown") noteVenueOrder(draft, ours, theirs, { cause: "lookup" });
    if (ours) continue;
    const { venueOrderId, symbol, side, limitPrice } = theirs;
    listed.push({ venueOrderId, symbol, side, limitPrice, unfilledQty: text(dec(theirs.qty).minus(theirs.filledQty)) });
  }
  const outsideOrders = keepMissing ? withMissing(listed, draft.state.outsideOrders) : listed;
  const { strayLegs: known = [] } = draft.state;
  const isStray = ({ venueOrderId }: Leg): boolean => known.some((stray) => stray.venueOrderId === venueOrderId);
  const [strayLegs, standing] = [book.legs.filter(isStray), book.legs.filter((leg) => !isStray(leg))];
  const legs = keepMissing ? withMissing(standing, draft.state.legs) : standing;
  const changed = !sameJson(outsideOrders, draft.state.outsideOrders) || !sameJson(legs, draft.state.legs);
  if (changed || strayLegs.length < known.length)
    draft.emit("book.changed", { outsideOrders, legs, ...(known.length > 0 && { strayLegs }) });
}

export function expireHolds(draft: Draft): void {
  for (const [decisionId, hold] of Object.entries(draft.state.holds)) {
    if (hasExpired(hold, draft.now))
      draft.emit("hold.ended", { decisionId, status: "expired", by: null, codes: ["approval_expired"] });
  }
}

/**
 * Turns one read of the venue into events: fills, order states, reconciliation, latches.
 * A read that shows nothing new gives none. Returns whether the portfolio is now reconciled.
 */
export function recordVenueRead(draft: Draft, input: ReadToRecord): boolean {
  const { read, traits } = input.observation;
  const legsBefore = draft.state.legs;
  noteClockSetBack(draft, input.observation);
  const view = trustedView(draft.state, read, draft.now);
  const opening = draft.state.openedAt === null;
  const activity = opening && !view ? null : read.activity;

  noteContracts(draft, read, input.bookedIds);
  if (activity) bookActivityAndFees(draft, read, view, input);
  for (const { type, body } of [...draft.events])
    if (type === "split.booked" && body.rescale !== "nothing") splitLegs(draft, body.split, traits);
  if (traits.separateLegs) noteFiredLegs(draft);
  if (traits.separateLegs) oweEntryLegs(draft, input.observation);
  if (activity && read.book) oweDroppedLegs(draft, read.book);
  const leastGrace = traits.expiresOrders ? LEAST_EXPIRY_GRACE_SECONDS : 0;
  for (const order of input.asked) noteLookup(draft, order, input.askedAt, read.lookups[order.payload.clientOrderId], leastGrace);
  // Without the fills, a stop that filled looks like one that was cancelled, and an exit would sell its shares again.
  if (read.book) noteBook(draft, read.book, input.recalled, !read.activity && !traits.reduceOnly);
  expireHolds(draft);

  if (view && opening) openPortfolio(draft, read, view);
  else if (view) reconcilePortfolio(draft, read, lessDeferredFees(draft.state, view), input.acceptance);

  advanceExits(draft, input.asked, input.observation);
  advanceAwaitedCloses(draft, input.observation);
  endDayEntries(draft, input.observation);
  endEntriesInCooldown(draft);

  const reconciled = view !== null && draft.state.agreement.status === "reconciled";
  // The portfolio may have shown a position whose fills are not listed yet.
  if (traits.separateLegs) oweEntryLegs(draft, input.observation);
  if (traits.separateLegs && traits.reduceOnly) setAsideStrayLegs(draft, legsBefore, reconciled);
  if (traits.boundsMarketOrders) oweRestOfCloses(draft, read.instruments);
  if (reconciled) {
    reconcileHoldings(draft, read.instruments);
    if (!traits.reduceOnly) trimExits(draft);
    else if (traits.separateLegs) endExitsWithoutPosition(draft);
    dropNeedlessRestores(draft, read.instruments);
    restoreLegs(draft, input.observation);
    if (!traits.reduceOnly) cancelStrayLegs(draft);
    if (traits.separateLegs) keepStopCover(draft, input.observation, true);
    checkProtection(draft, read.instruments);
    checkUnexplainedCash(draft, view);
    checkLosses(draft, buildWorld(draft.state, input.observation, draft.now, []), input.equityIntervalMs, input.groupTolerance);
  } else {
    if (traits.separateLegs) keepStopCover(draft, input.observation, false);
    if (traits.separateLegs && !read.activity) checkReportedFills(draft, input.observation);
    checkTakenStops(draft);
  }

  noteFeed(draft, input.observation, input.symbols);
  noteUnsupported(draft, read);
  noteKeyExpiry(draft, read);
  noteClosing(draft, read, reconciled);

  const cursor = activity ? activity.cursor : draft.state.activityCursor;
  // A venue gives no portfolio while it works through a backlog, in which there may be nothing to book.
  const listedAny = activity !== null && (activity.items.length > 0 || !!activity.statedFees?.length || !read.portfolio);
  const pagedOn = listedAny && cursor !== draft.state.activityCursor;
  if (draft.events.length > 0 || pagedOn) draft.emit("venue.read", { cursor });
  return reconciled;
}
