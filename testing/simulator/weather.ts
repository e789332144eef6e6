import type { Dice } from "@/lib/core/dice";
import { type Act, type Cast, midOf, PEOPLE, turn } from "./cast";
import type { Checker } from "./checker";
import { argsOf, START_MID, SYMBOLS, type Turn } from "./script";

const MAX_SWING = 40;

function moveQuote(cast: Cast): Turn[] {
  const { dice } = cast;
  const symbol = dice.pick(SYMBOLS);
  const most = dice.chance(8) ? 15 : 2;
  const mid = Math.min(START_MID + MAX_SWING, Math.max(START_MID - MAX_SWING, midOf(cast, symbol) + dice.between(-most, most)));
  cast.mids[symbol] = mid;
  return [turn("quote", { symbol, bid: mid - 1, ask: mid + 1 })];
}

/** Part of a recent order, which may by now be cancelled, or may never have arrived. */
function fillOurs({ dice, proposals, checker }: Cast): Turn[] {
  const { requestId } = argsOf(dice.pick(proposals.slice(-6)) ?? turn("none"));
  const wasSent = requestId !== undefined && checker.wasSent(requestId);
  return wasSent
    ? [turn("fill", { requestId, qty: dice.between(1, 3), price: dice.between(90, 110), fee: dice.between(0, 2) })]
    : [];
}

function tradeOutside(cast: Cast): Turn[] {
  const { dice } = cast;
  const symbol = dice.pick(SYMBOLS);
  return [turn("fill", { symbol, side: dice.pick(["buy", "sell"]), qty: dice.between(1, 4), price: midOf(cast, symbol) })];
}

const MARKET: readonly [number, Act][] = [
  [120, moveQuote],
  [60, ({ dice }) => [turn("wait", dice.between(1, 12))]],
  [10, fillOurs],
];

/** A fault, and the step that ends it if it lasts. */
const FAULTS: readonly ((cast: Cast) => Turn[])[] = [
  ...["late", "newest_first", "doubled"].map((fills) => () => [turn("wire", { fills }), turn("wire", { fills: "prompt" })]),
  ...["down", "frozen"].map((portfolio) => () => [turn("venue", { portfolio }), turn("venue", { portfolio: "ok" })]),
  () => [turn("wire", { reads: "down" }), turn("wire", { reads: "ok" })],
  () => [turn("venue", { lookup: "down" }), turn("venue", { lookup: "ok" })],
  () => [turn("venue", { fills: "manual" }), turn("venue", { fills: "auto" })],
  ({ dice }) => [turn("venue", { market: dice.pick(["closed", "down"]) }), turn("venue", { market: "open" })],
  ({ dice }) => {
    const [symbol, fault] = [dice.pick(SYMBOLS), dice.pick(["frozen", "frozen", "halted"])];
    return [turn("quote", { symbol, [fault]: true }), turn("quote", { symbol, [fault]: false })];
  },
  ({ dice }) => [turn("wire", { tear: dice.pick(["fills", "portfolio"]) })],
  ({ dice }) => [turn("crash", { at: dice.between(1, 14) })],
  () => [turn("restart")],
  ({ dice }) => [turn("wait", dice.pick([70, 400, 3700, 90_000]))],
  ({ dice }) => [turn("rewind", { seconds: dice.pick([2, 20, 200]) })],
  tradeOutside,
  ({ dice }) => [turn("adjust", { cash: dice.between(-200, 200) })],
  ({ dice }) => [turn("adjust", { positions: { [dice.pick(SYMBOLS)]: dice.between(0, 8) } })],
];

/** An endless simulation. Each seed leaves some faults out, so that the rest meet in ways that all together would hide. */
export function* improvise(dice: Dice, checker: Checker): Generator<Turn, never> {
  const cast: Cast = { dice, checker, mids: {}, proposals: [] };
  const acts = [...PEOPLE, ...MARKET].flatMap(([weight, act]) => Array<Act>(weight).fill(act));
  const faults = FAULTS.filter(() => dice.chance(60));
  const faultPercent = faults.length > 0 ? dice.pick([3, 7, 14]) : 0;
  const endings = new Map<number, Turn[]>();
  for (let round = 0; ; round++) {
    yield* endings.get(round) ?? [];
    yield* dice.pick(acts)(cast);
    if (!dice.chance(faultPercent)) continue;
    const [fault, ...ending] = dice.pick(faults)(cast);
    const endsAt = round + dice.between(3, 50);
    endings.set(endsAt, [...(endings.get(endsAt) ?? []), ...ending]);
    if (fault) yield fault;
  }
}
