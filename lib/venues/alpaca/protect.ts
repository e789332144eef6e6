import { dec, floorToStep, sum, text } from "@/lib/core/decimal";
import { messageOf } from "@/lib/core/errors";
import type { Instruction } from "@/lib/core/order";
import type { VenueAnswer } from "@/lib/core/venue-read";
import { fetchPositions } from "./account";
import { type AlpacaLeg, fetchFamilies, sortOpenOrders } from "./book";
import { type Api, statusOf } from "./http";
import { type Lineage, stopOrderId } from "./lineage";
import { findOrder, mayFill, orderPath } from "./orders";
import { refused, requestCancel, unknown } from "./send";
import { isCrypto, orderSchema } from "./wire";

type Kind<Name> = Extract<Instruction, { kind: Name }>;

const ACCEPTED: VenueAnswer = { outcome: "accepted" };
const MAX_STOPS_PER_INSTRUCTION = 20;
/** Brief statuses, in which Alpaca will not replace an order. */
const IN_TRANSIT = ["pending_new", "pending_cancel", "pending_replace"];

/** Orders are read before positions, so a stop that fills in between is never taken for shares that lack one. */
async function protectionOf(api: Api, lineage: Lineage, symbol: string): Promise<{ position: string; legs: AlpacaLeg[] }> {
  const families = await fetchFamilies(api, lineage);
  const { positions } = await fetchPositions(api);
  const legs = sortOpenOrders(families, positions, lineage).legs.filter((leg) => leg.symbol === symbol);
  return { position: positions[symbol] ?? "0", legs };
}

/** Null once the stop is placed or moved. A rate limit or a failure throws, so that the instruction is sent again. */
async function objectionOf(write: Promise<unknown>): Promise<string | null> {
  try {
    await write;
    return null;
  } catch (error) {
    if ([400, 403, 422].includes(statusOf(error) ?? 0)) return messageOf(error);
    throw error;
  }
}

async function addStop(
  api: Api,
  instruction: Kind<"set_stop">,
  terms: object,
  counted: readonly AlpacaLeg[],
): Promise<VenueAnswer> {
  for (let nth = 1; nth <= MAX_STOPS_PER_INSTRUCTION; nth++) {
    const id = stopOrderId(instruction.clientOrderId, nth);
    const earlier = await findOrder(api, id);
    if (earlier?.status === "rejected") return refused("Alpaca took the stop, and then rejected it.");
    if (earlier && mayFill(earlier) && !counted.some(({ order }) => order.id === earlier.id)) {
      return unknown("An earlier try placed a stop that Alpaca does not list yet.");
    }
    if (earlier) continue;
    const ticket = { ...terms, client_order_id: id, type: "stop", stop_price: instruction.stopLoss, time_in_force: "gtc" };
    const objection = await objectionOf(api.write("POST", "/v2/orders", orderSchema, ticket));
    if (objection === null) return ACCEPTED;
    return (await findOrder(api, id)) ? unknown("Another process placed the stop.") : refused(objection);
  }
  return refused(`This instruction has placed ${MAX_STOPS_PER_INSTRUCTION} stops already.`);
}

/** Stops are replaced in place, never cancelled first, so the position is not left without one. */
async function setStop(api: Api, lineage: Lineage, instruction: Kind<"set_stop">): Promise<VenueAnswer> {
  const { symbol, stopLoss } = instruction;
  if (isCrypto(symbol)) return refused("Alpaca has no plain stop order in crypto.");
  const { position, legs } = await protectionOf(api, lineage, symbol);
  if (dec(position).eq(0)) return refused(`There is no position in ${symbol}.`);
  if (legs.some(({ order }) => IN_TRANSIT.includes(order.status))) return unknown("Alpaca is still changing a leg.");

  const stops = legs.filter(({ kind, dormant }) => kind === "stopLoss" && !dormant);
  for (const { order } of stops.filter(({ price }) => !dec(price).eq(stopLoss))) {
    const replacing = api.write("PATCH", orderPath(order.id), orderSchema, { stop_price: stopLoss });
    const objection = await objectionOf(replacing.then((successor) => lineage.learn([successor])));
    if (objection !== null) return refused(objection);
  }

  const covered = sum(stops.map(({ qty }) => qty));
  // A stop on a fraction of a share would end with the day.
  const uncovered = floorToStep(dec(position).abs().minus(covered), 1);
  if (uncovered.lt(1)) return stops.length > 0 ? ACCEPTED : refused("Alpaca keeps no lasting stop on less than one share.");
  return addStop(api, instruction, { symbol, side: dec(position).gt(0) ? "sell" : "buy", qty: text(uncovered) }, stops);
}

async function cancelLeg(api: Api, lineage: Lineage, { clientOrderId, symbol, leg }: Kind<"cancel_leg">): Promise<VenueAnswer> {
  const { legs } = await protectionOf(api, lineage, symbol);
  const wanted = legs.filter(({ kind, parentClientOrderId }) => kind === leg && parentClientOrderId === clientOrderId);
  const after = await Promise.all(wanted.map(({ order }) => requestCancel(api, order.id)));
  return after.some(mayFill) ? unknown("Alpaca has not confirmed the cancel yet.") : ACCEPTED;
}

export const followInstruction = (api: Api, lineage: Lineage, instruction: Instruction): Promise<VenueAnswer> =>
  instruction.kind === "set_stop" ? setStop(api, lineage, instruction) : cancelLeg(api, lineage, instruction);
