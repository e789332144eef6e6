import { and, eq, sql } from "drizzle-orm";
import type { Database } from "@/db/database";
import { loadDecisionRecord, preSubmitQuantities } from "@/db/decision-record";
import { among, prepared } from "@/db/filters";
import { activities } from "@/db/schema";
import type { Recalled } from "@/lib/core/account/activity";
import { buildWorld, type Observation, symbolsInPlay } from "@/lib/core/account/build-world";
import { withoutGuesses } from "@/lib/core/account/contracts";
import type { Draft } from "@/lib/core/account/draft";
import { legsToWatch } from "@/lib/core/account/dropped-legs";
import { openOrdersOf, ordersOf } from "@/lib/core/account/orders";
import type { Acceptance } from "@/lib/core/account/reconcile";
import { recordVenueRead } from "@/lib/core/account/record-read";
import { ordersBlocking } from "@/lib/core/account/restore-legs";
import { symbolsWithOversizedLegs } from "@/lib/core/account/separate-legs";
import type { Decimal } from "@/lib/core/decimal";
import { refusal } from "@/lib/core/errors";
import type { NewEvent } from "@/lib/core/events/events";
import { toleranceOf } from "@/lib/core/groups/facts";
import { patchBetween, sameJson } from "@/lib/core/json-patch";
import { decisionIdIn, type Instruction, isOpen, type Order } from "@/lib/core/order";
import { distinctSorted, mapValues } from "@/lib/core/records";
import type { AccountState } from "@/lib/core/state/account-state";
import { isNotable } from "@/lib/core/state/unexplained-cash";
import { type IsoTime, secondsBetween } from "@/lib/core/time";
import { activityKey, cashKey, FAILED_READ, type VenueRead } from "@/lib/core/venue-read";
import { marginSummaryOf } from "@/lib/core/world/margin";
import type { ReadRequest } from "@/lib/venues/common/venue";
import { READ_DEADLINE_MS, withDeadline } from "../execute/call-venue";
import { enforce } from "../execute/enforce";
import type { Gate, Reading } from "../gate";
import { followGroups, reportToGroups } from "./follow-groups";
import { reviewGroup } from "./review-groups";

const MAX_READS = 4;
const NO_VENUE: Observation = { read: FAILED_READ, traits: { reduceOnly: false, linkedLegs: false } };

/** Records the state that each ended order left behind. Call it only on a reconciled portfolio. */
async function settleEndedOrders(db: Database, draft: Draft, observation: Observation): Promise<void> {
  const ended = ordersOf(draft.state).filter(({ status, rest }) => !isOpen(status) && rest?.status !== "owed");
  for (const { decisionId, requestId, payload } of ended) {
    const record = await loadDecisionRecord(db, decisionId);
    if (!record) throw new Error(`Order ${decisionId} has no decision in the log. Run countersign doctor.`);
    const { cash, positions } = draft.state.ledger;
    const before = await preSubmitQuantities(db, record.proposed, record.judged);
    const after = mapValues(positions, ({ qty }) => qty);
    const figures =
      draft.state.config.leverage &&
      marginSummaryOf(buildWorld(draft.state, observation, draft.now, []), draft.state.mandate.rules);
    const onMargin = figures
      ? {
          margin: { equity: figures.equity, marginUsed: figures.marginUsed, freeMargin: figures.freeMargin },
          leverage: figures.leverage ?? undefined,
          liquidationPrice: figures.liquidationPrices[payload.symbol],
        }
      : {};
    draft.emit("decision.settled", { decisionId, requestId, cash, positions: patchBetween(before, after), ...onMargin });
  }
}

/** A fall of cash that the venue may yet explain counts as a doubt for as long as a fill may take to show. */
function isInDoubt({ agreement, unexplained = [], mandate }: AccountState, now: IsoTime): boolean {
  const isNew = ({ at }: { at: IsoTime }): boolean => Math.abs(secondsBetween(at, now)) <= mandate.rules.settleGraceSeconds;
  return agreement.status !== "reconciled" || unexplained.some(isNew);
}

async function askForRead(
  gate: Gate,
  state: AccountState,
  symbols: string[],
  asked: readonly Order[],
  wasTorn: boolean,
): Promise<Observation> {
  const venue = await gate.venues(state.config);
  if (!venue) return NO_VENUE;
  await venue.catchUp?.().catch(gate.onError);
  const exitingIn = asked
    .filter(({ clearing }) => clearing && clearing.step !== "await_position")
    .map(({ payload }) => payload.symbol);
  const { cash, positions } = state.ledger;
  const request: ReadRequest = {
    symbols,
    cursor: state.activityCursor,
    // An exit that has not been sent is not there to be looked up, and each lookup can cost a request.
    orders: asked
      .filter(({ clearing }) => !clearing)
      .map(({ payload: { clientOrderId, symbol }, venueOrderId, filledQty }) => ({
        clientOrderId,
        venueOrderId,
        symbol,
        filledQty,
      })),
    legs: legsToWatch(state),
    ...(exitingIn.length > 0 && { forExit: true, exitingIn }),
    ...(state.openedAt !== null && { ledger: { cash, positions: mapValues(positions, ({ qty }) => qty) } }),
    inDoubt: wasTorn || isInDoubt(state, gate.now()),
  };
  const read = await withDeadline(READ_DEADLINE_MS, (signal) => venue.read(request, signal)).catch((error: unknown) => {
    gate.onError(error);
    return FAILED_READ;
  });
  return { read, traits: venue.traits };
}

const bookedActivities = prepared((db) =>
  db.orm
    .select({ id: activities.id })
    .from(activities)
    .where(and(eq(activities.account, sql.placeholder("account")), among(activities.id, sql.placeholder("ids")))),
);

async function bookedIdsIn(db: Database, account: string, read: VenueRead): Promise<Set<string>> {
  const ids = [...(read.activity?.items ?? []).map(activityKey), ...(read.activity?.statedFees ?? []).map(cashKey)];
  if (ids.length === 0) return new Set();
  return new Set((await bookedActivities(db).all({ account, ids: JSON.stringify(ids) })).map(({ id }) => id));
}

async function recallDecisionsIn(db: Database, state: AccountState, read: VenueRead, bookedIds: Set<string>): Promise<Recalled> {
  // A venue may list the same fills at every read.
  const items = read.activity?.items.filter((item) => !bookedIds.has(activityKey(item))) ?? [];
  const clientOrderIds = [
    ...items.map((item) => (item.kind === "fill" ? (item.clientOrderId ?? item.legOf ?? null) : null)),
    ...(read.book?.orders ?? []).map((order) => order.clientOrderId),
  ];
  const recalled = new Map<string, Order | null>();
  for (const id of new Set(clientOrderIds.map(decisionIdIn))) {
    const record = id === null || id in state.orders ? null : await loadDecisionRecord(db, id);
    if (id !== null && record?.account === state.config.id) recalled.set(id, record.order);
  }
  return recalled;
}

/**
 * Reads the venue, holding no lock, and stores what is new. It reads again when a fill may have torn the read,
 * or when another process stored a read in the meantime and this one disagrees with it, since this one may be the older.
 */
export async function readVenue(
  gate: Gate,
  account: string,
  symbols: readonly string[],
  acceptance: Acceptance | null = null,
  groupTolerance?: Decimal,
): Promise<Reading> {
  const { db } = gate.store;
  let readAgainForTear = false;
  for (let reads = 1; ; reads++) {
    const basis = await gate.load(account);
    const asked = openOrdersOf(basis);
    const askedAt = gate.now();
    const requested = distinctSorted([...symbols, ...symbolsInPlay(basis)]);
    const { read, traits } = await askForRead(gate, basis, requested, asked, readAgainForTear);
    let observation: Observation = { read, traits };

    const outcome = await gate.transact(account, async (draft): Promise<NewEvent[] | "superseded" | "torn"> => {
      const { readsApplied, agreement } = draft.state;
      const bookedIds = await bookedIdsIn(db, account, read);
      observation = { read: withoutGuesses(draft.state, read, bookedIds), traits };
      const known = { bookedIds, recalled: await recallDecisionsIn(db, draft.state, read, bookedIds) };
      const reconciled = recordVenueRead(draft, {
        observation,
        symbols: requested,
        asked,
        askedAt,
        ...known,
        acceptance,
        equityIntervalMs: gate.equityIntervalMs,
        groupTolerance,
      });

      const superseded = readsApplied !== basis.readsApplied && draft.events.length > 0;
      const newlyApart =
        (read.portfolio !== null && agreement.status === "reconciled" && draft.state.agreement.status !== "reconciled") ||
        draft.events.some((event) => event.type === "cash.unexplained" && isNotable(event.body.amount));
      if (superseded || (newlyApart && !readAgainForTear && reads < MAX_READS)) {
        draft.discard();
        return superseded ? "superseded" : "torn";
      }
      if (reconciled) await settleEndedOrders(db, draft, observation);
      return draft.events;
    });

    if (typeof outcome !== "string") return { observation, events: outcome };
    // Reads that were stored while ours was under way are as new as ours, so the state stands without it.
    if (reads >= MAX_READS) return { observation, events: [] };
    readAgainForTear ||= outcome === "torn";
  }
}

/** Enough for every step of an exit, and the stop after it. */
const MAX_ROUNDS = 8;

const callsForMore = (event: NewEvent): boolean =>
  event.type === "instruction.given" ||
  (event.type === "book.changed" && Boolean(event.body.strayLegs?.length)) ||
  (event.type === "order.moved" && (event.body.cause === "clearing" || event.body.cause === "cancel_requested"));

/** An answer can lead to another instruction, and a read can show the stop, or that the orders and exits in its way are gone. */
function stopCanMoveOn(before: AccountState, after: AccountState): boolean {
  const waiting = ({ instructions }: AccountState): Instruction[] => Object.values(instructions);
  const blocked = (state: AccountState): number =>
    waiting(state).flatMap((instruction) => Object.values(ordersBlocking(state, instruction)).flat()).length;
  const changed = !sameJson(waiting(before), waiting(after)) || !sameJson(before.legs, after.legs);
  const leaving = (state: AccountState): number =>
    openOrdersOf(state).filter(({ role, status }) => role === "exit" && (status === "pending" || status === "unknown")).length;
  return waiting(after).length > 0 && (changed || blocked(after) < blocked(before) || leaving(after) < leaving(before));
}

/** Reads the venue, carries out what that calls for, and if the venue acted, reads the result. */
export async function readAndEnforce(
  gate: Gate,
  account: string,
  symbols: readonly string[],
  acceptance: Acceptance | null = null,
): Promise<Reading> {
  const groups = (await followGroups(gate, account)).map(({ group }) => group);
  let reading = await readVenue(gate, account, symbols, acceptance, toleranceOf(groups, gate.now(), gate.equityIntervalMs));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = await gate.load(account);
    if (!(await enforce(gate, account, before))) break;
    const next = await readVenue(gate, account, symbols);
    reading = { observation: next.observation, events: [...reading.events, ...next.events] };
    const after = await gate.load(account);
    const hasLegsToFit =
      next.observation.traits.separateLegs &&
      symbolsWithOversizedLegs(after).some((symbol) => !symbolsWithOversizedLegs(before).includes(symbol));
    if (!next.events.some(callsForMore) && !stopCanMoveOn(before, after) && !hasLegsToFit) break;
  }
  return groups.length === 0 ? reading : { ...reading, groupsToReview: await reportToGroups(gate, account, reading.observation) };
}

/** As `observe`, for a caller that will itself see to the account's groups. */
export function observeAlone(gate: Gate, account: string, symbols: readonly string[] = []): Promise<Reading> {
  return gate.reads.join(account, symbols, (all) => readAndEnforce(gate, account, all));
}

/** Brings the account's state up to date with the venue, sharing the read with whoever else is waiting for one. */
export async function observe(gate: Gate, account: string, symbols: readonly string[] = []): Promise<Reading> {
  const reading = await observeAlone(gate, account, symbols);
  // A review may call other members' venues, so no verdict waits for it.
  void reviewGroupsAfter(gate, reading);
  return reading;
}

/** Reviews each group that the reading calls for. */
export async function reviewGroupsAfter(gate: Gate, { groupsToReview = [] }: Reading): Promise<void> {
  const read = (member: string): Promise<Reading> => observeAlone(gate, member);
  const review = (group: string): Promise<void> => gate.groupReviews.join(group, [], () => reviewGroup(gate, group, { read }));
  await Promise.all(groupsToReview.map((group) => gate.followUp(review(group))));
}

/** A symbol that neither the mandate nor the venue has heard of is a typo, not a decision. */
export function refuseUnknownSymbol(state: AccountState, { read }: Observation, symbol: string, field: string): void {
  const known = state.mandate.rules.symbols.includes(symbol) || symbol in state.ledger.positions || symbol in read.instruments;
  if (known || read.market === null) return;
  throw refusal("unknown_symbol", `${field}: "${symbol}" is not in the mandate, and the venue does not know it.`);
}
