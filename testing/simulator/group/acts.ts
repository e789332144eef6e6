import type { Dice } from "@/lib/core/dice";
import type { Decision } from "@/lib/core/messages/decisions";
import { START_MID } from "../model/script";
import type { Outcome } from "./checks/checker";
import { capsOn, exposureIn } from "./checks/exposure";
import type { Fund } from "./checks/fund";
import type { Group } from "./checks/group";
import type { Member } from "./checks/member";
import { sumOf } from "./model/range";
import { type Action, type Args, type Call, call, type HaltLevel, type Step, worthOf } from "./model/script";
import { drawLimits } from "./opening";

/** What the agents, the operators and the venue have in mind. */
export interface Cast {
  dice: Dice;
  fund: Fund;
  /** By asset. */
  mids: Record<string, number>;
  proposals: Call[];
  holds: Args[];
  /** Each ends a fault that has begun. */
  repairs: Call[];
}

/** Each step is played before the next is drawn, so an act can answer what it meets. */
type Act = (cast: Cast) => Iterable<Step>;

const anyMember = ({ dice, fund }: Cast): Member => dice.pick([...fund.members.values()]);
const anyGroup = ({ dice, fund }: Cast): Group => dice.pick([...fund.groups.values()]);
const atAnyGate = ({ dice }: Cast, kind: string, args: Args = {}): Call => call(kind, args, dice.between(0, 1));
const several = <Item>({ dice }: Cast, least: number, most: number, draw: () => Item): Item[] =>
  Array.from({ length: dice.between(least, most) }, draw);
const staggered = ({ dice }: Cast, calls: Call[]): Step =>
  calls.map((each) => (dice.chance(35) ? { ...each, delay: dice.between(1, 8) } : each));

const wait = (seconds: number): Step => [call("wait", { seconds })];
const pass = (cast: Cast): Step => [atAnyGate(cast, "sync")];

function propose(cast: Cast, { id }: Member, action: Action): Call {
  const proposal = atAnyGate(cast, "propose", { account: id, requestId: `r${cast.proposals.length + 1}`, action });
  cast.proposals.push(proposal);
  return proposal;
}

function entry(cast: Cast, member: Member, symbol: string, sign: number, qty: number): Call {
  const { dice, fund } = cast;
  const away = (least: number, most: number): number => fund.touchOf(symbol, sign) - sign * dice.between(least, most);
  return propose(cast, member, {
    type: "order",
    symbol,
    side: sign > 0 ? "buy" : "sell",
    qty,
    ...(dice.chance(30) && { limitPrice: away(-5, 30), timeInForce: dice.pick(["gtc", "gtc", "day", "ioc"]) }),
    ...(dice.chance(15) && { stopLoss: away(40, 90) }),
  });
}

function anyEntry(cast: Cast, member = anyMember(cast)): Call {
  const { dice } = cast;
  const { symbols, allowShort } = member.terms.mandate;
  const symbol = dice.pick(symbols);
  return entry(cast, member, symbol, allowShort && dice.chance(40) ? -1 : 1, dice.between(1, symbol === "F" ? 3 : 7));
}

function anyExit(cast: Cast): Call[] {
  const { dice, fund } = cast;
  const held = [...fund.members.values()].flatMap((member) =>
    Object.entries(member.latest.positions).map(([symbol, qty]) => ({ member, symbol, qty })),
  );
  if (held.length === 0) return [];
  const { member, symbol, qty } = dice.pick(held);
  const part = { side: qty > 0 ? "sell" : "buy", qty: dice.between(1, Math.abs(qty)) } as const;
  return [propose(cast, member, dice.chance(65) ? { type: "close", symbol } : { type: "order", symbol, ...part })];
}

function cancel(cast: Cast): Call[] {
  const { dice, fund } = cast;
  const resting = cast.proposals.slice(-25).filter(({ args }) => args.action?.limitPrice !== undefined);
  if (resting.length === 0) return [];
  const { account = "", requestId } = dice.pick(resting).args;
  return [propose(cast, fund.member(account), { type: "cancel", requestId })];
}

/** Several members each ask for most of what is left in one asset, so that any one fits and no two do. */
function rivals(cast: Cast): Call[] {
  const { dice, fund } = cast;
  const group = anyGroup(cast);
  const caps = capsOn(group.limits, "X/USD", 1);
  const rooms = caps.map(
    ({ limit, counts }) => limit - sumOf(group.members.map(({ latest }) => exposureIn(latest, counts))).high,
  );
  const fits = Math.floor(Math.min(15_000, ...rooms) / worthOf("X/USD", 1, fund.touchOf("X/USD", 1)));
  return several(cast, 2, 4, () => {
    const member = dice.pick(group.members);
    const symbol = member.terms.leverage && dice.chance(70) ? "XBT" : "X/USD";
    return entry(cast, member, symbol, 1, Math.max(1, fits - dice.between(0, 2)));
  });
}

const STRICTER: Record<HaltLevel | "none", HaltLevel[]> = {
  none: ["pause", "full", "flatten"],
  pause: ["full", "flatten"],
  full: ["flatten"],
  flatten: [],
};

function halt(cast: Cast): Call[] {
  const { name, halt } = anyGroup(cast);
  const levels = STRICTER[halt ?? "none"];
  return levels.length > 0 ? [atAnyGate(cast, "halt", { group: name, level: cast.dice.pick(levels) })] : [];
}

function resume(cast: Cast): Call[] {
  const stopped = [...cast.fund.groups.values()].filter((group) => group.halt || group.isLatched("drawdown"));
  return stopped.length > 0 ? [atAnyGate(cast, "resume", { group: cast.dice.pick(stopped).name })] : [];
}

/** An account joins or leaves, or the limits change. */
function changeGroup(cast: Cast): Call {
  const { name, members, limits } = anyGroup(cast);
  const moved = cast.dice.chance(60) ? anyMember(cast) : null;
  const others = members.filter((member) => member !== moved);
  const leaves = others.length < members.length && others.length > 0 && cast.dice.chance(others.length > 1 ? 70 : 20);
  const accounts = (moved && !leaves ? [...others, moved] : others).map(({ id }) => id);
  return atAnyGate(cast, "group", { name, accounts, limits: moved ? limits : drawLimits(cast.dice, limits.timezone) });
}

function approve(cast: Cast): Call[] {
  const hold = cast.holds.splice(cast.dice.chance(70) ? -1 : 0, 1)[0];
  return hold ? several(cast, 1, 2, () => atAnyGate(cast, "approve", hold)) : [];
}

/** The same request again, as after a lost reply. */
const repeat = (cast: Cast): Call[] =>
  cast.proposals.length > 0 ? [atAnyGate(cast, "propose", cast.dice.pick(cast.proposals.slice(-10)).args)] : [];

const ALONGSIDE: ((cast: Cast) => Call[])[] = [
  anyExit,
  anyExit,
  approve,
  approve,
  repeat,
  cancel,
  pass,
  halt,
  resume,
  (cast) => [changeGroup(cast)],
];

const BAD_SENDS = ["timeout_accepted", "timeout_accepted", "timeout_lost", "refuse"];

function crash(cast: Cast, { gate = 0 }: Call): Step {
  return [call("crash", { at: cast.dice.between(1, 12) }, gate)];
}

/** The agents take their snapshots. Something may then change or break before they all propose. */
function* atOnce(cast: Cast, proposals: Call[]): Iterable<Step> {
  const { dice } = cast;
  const accounts = [...new Set(proposals.map(({ args }) => args.account))];
  const lacksRead = [...cast.fund.groups.values()].some((group) => group.members.some((each) => group.mayLackReadBeside(each)));
  if (lacksRead && dice.chance(60)) yield* [cast.repairs.splice(0), pass(cast)];
  yield accounts.map((account) => atAnyGate(cast, "snapshot", { account }));
  if (dice.chance(15)) yield movePrices(cast, 10);
  if (dice.chance(20)) {
    yield [call("venue", { account: dice.pick(accounts), submit: dice.pick(BAD_SENDS) })];
  }
  if (dice.chance(12)) yield crash(cast, dice.pick(proposals));
  yield staggered(cast, [...proposals, ...(dice.chance(45) ? dice.pick(ALONGSIDE)(cast) : [])]);
}

/** Both symbols of the asset X move together, so one account's loss can be another's gain. */
function moveAsset({ dice, mids }: Cast, asset: string, by: number): Step {
  const mid = Math.min(START_MID * 1.3, Math.max(START_MID * 0.7, (mids[asset] ?? START_MID) + by));
  mids[asset] = mid;
  const quote = (symbol: string, more: Args = {}): Call => call("quote", { symbol, bid: mid - 1, ask: mid + 1, ...more });
  return asset === "X" ? [quote("X/USD"), quote("XBT", { mark: mid + dice.between(-2, 2) })] : [quote(asset)];
}

const ASSETS = ["X", "X", "Y", "F"];
const movePrices = (cast: Cast, most: number): Step => moveAsset(cast, cast.dice.pick(ASSETS), cast.dice.between(-most, most));

/** Every asset moves against what a group holds of it. */
function turnAgainst(cast: Cast): Step {
  const held = anyGroup(cast).members.flatMap(({ latest }) => Object.entries(latest.positions));
  return [...new Set(ASSETS)].flatMap((asset) => {
    const net = held.reduce((sum, [symbol, qty]) => sum + (symbol.startsWith(asset) ? qty : 0), 0);
    return moveAsset(cast, asset, -Math.sign(net) * cast.dice.between(20, 90));
  });
}

const FAULTS: [kind: string, begin: Args, end: Args][] = [
  ["link", { down: true }, { down: false }],
  ["venue", { portfolio: "down" }, { portfolio: "ok" }],
  ["venue", { lookup: "down" }, { lookup: "ok" }],
  ["venue", { fills: "manual" }, { fills: "auto" }],
];

export const calmFor = (account: string): Call[] => FAULTS.map(([kind, , end]) => call(kind, { account, ...end }));

function beginFault(cast: Cast): Step {
  const [[kind, begin, end], account] = [cast.dice.pick(FAULTS), anyMember(cast).id];
  cast.repairs.push(call(kind, { account, ...end }));
  return [call(kind, { account, ...begin })];
}

function fillInPart(cast: Cast): Step {
  const { dice, fund } = cast;
  const waiting = [...fund.members.values()].filter(({ latest }) => latest.orders.length > 0);
  if (waiting.length === 0) return [];
  return [call("part_fill", { account: dice.pick(waiting).id, nth: dice.between(0, 5), percent: dice.pick([30, 50, 100]) })];
}

function moveCash(cast: Cast): Step {
  const [{ dice }, account] = [cast, anyMember(cast).id];
  if (dice.chance(25)) return [call("charge", { account, amount: -dice.between(20, 400) })];
  return [call("adjust", { account, cash: dice.pick([-1, 1]) * dice.between(1000, 6000) })];
}

function* maybeCrashing(cast: Cast, step: Step): Iterable<Step> {
  if (step[0] && cast.dice.chance(15)) yield crash(cast, step[0]);
  yield step;
}

/** A member is down for about as long as the others may go without it. */
function* outage(cast: Cast): Iterable<Step> {
  const { id: account, terms } = anyMember(cast);
  const [kind, begin, end] = cast.dice.pick(FAULTS.slice(0, 2));
  yield* [pass(cast), [call(kind, { account, ...begin })]];
  yield* [wait(terms.mandate.maxPortfolioAgeSeconds + cast.dice.between(-1, 2)), pass(cast)];
  yield* atOnce(
    cast,
    several(cast, 2, 3, () => anyEntry(cast)),
  );
  cast.repairs.unshift(call(kind, { account, ...end }));
}

/** Only one member is read after a move, which the others' positions may offset. */
function* partlyRead(cast: Cast): Iterable<Step> {
  yield movePrices(cast, 90);
  yield [atAnyGate(cast, "sync", { account: anyMember(cast).id })];
  if (cast.dice.chance(30)) yield [changeGroup(cast)];
}

/** A flatten meets a venue that loses the answer to a close, refuses it or lets it rest, and both gates keep trying. */
function* troubledFlatten(cast: Cast): Iterable<Step> {
  const { dice } = cast;
  const { name, members, halt: level } = anyGroup(cast);
  if (level === "flatten") return;
  const account = dice.pick(members).id;
  const [kind, begin, end] = dice.pick(FAULTS);
  yield [call("venue", { account, submit: dice.pick(BAD_SENDS) }), call(kind, { account, ...begin })];
  yield* maybeCrashing(cast, [atAnyGate(cast, "halt", { group: name, level: "flatten" }), ...anyExit(cast)]);
  for (let passes = dice.between(1, 3); passes > 0; passes--) {
    yield wait(dice.pick([3, 31, 61]));
    yield* maybeCrashing(cast, staggered(cast, [call("sync"), call("sync", {}, 1)]));
  }
  yield* [[call(kind, { account, ...end })], wait(31), pass(cast)];
}

const isShutForToday = ({ fund }: Cast): boolean => [...fund.groups.values()].some((group) => group.isLatched("daily_loss"));

/** By weight. */
const ACTS: readonly [number, Act][] = [
  [
    12,
    (cast) =>
      atOnce(
        cast,
        several(cast, 1, 4, () => anyEntry(cast)),
      ),
  ],
  [7, (cast) => atOnce(cast, rivals(cast))],
  [10, (cast) => [staggered(cast, several(cast, 1, 3, () => anyExit(cast)).flat())]],
  [2, (cast) => [cancel(cast)]],
  [2, (cast) => [repeat(cast)]],
  [5, (cast) => [approve(cast)]],
  [7, (cast) => [movePrices(cast, 50)]],
  [5, (cast) => [turnAgainst(cast), ...(cast.dice.chance(60) ? maybeCrashing(cast, pass(cast)) : [])]],
  [5, partlyRead],
  [1, outage],
  [1, troubledFlatten],
  [3, (cast) => [movePrices(cast, 90), ...maybeCrashing(cast, pass(cast))]],
  [4, (cast) => [wait(cast.dice.between(1, 45)), pass(cast)]],
  [3, ({ dice }) => [wait(dice.pick([5, 31, 61, 100, 130]))]],
  [1, (cast) => [wait(cast.dice.between(3, 20) * 3600), pass(cast)]],
  [8, (cast) => (isShutForToday(cast) ? [wait(86_400), pass(cast)] : [])],
  [4, (cast) => [fillInPart(cast)]],
  [4, (cast) => [moveCash(cast)]],
  [4, (cast) => [beginFault(cast)]],
  [8, ({ repairs }) => [repairs.splice(0, 1)]],
  [4, (cast) => maybeCrashing(cast, [changeGroup(cast)])],
  [2, (cast) => maybeCrashing(cast, halt(cast))],
  [20, (cast) => maybeCrashing(cast, resume(cast))],
  // It must lift nothing of a group's.
  [1, (cast) => [[atAnyGate(cast, "resume", { account: anyMember(cast).id })]]],
  [1, (cast) => [[atAnyGate(cast, "restart")]]],
];

const HAT = ACTS.flatMap(([weight, act]) => Array<Act>(weight).fill(act));

/** Goes on for ever. Each step is answered with its outcome. */
export function* improvise(dice: Dice, fund: Fund): Generator<Step, never, Outcome> {
  const cast: Cast = { dice, fund, mids: {}, proposals: [], holds: [], repairs: [] };
  for (;;) {
    for (const step of dice.pick(HAT)(cast)) {
      if (step.length === 0) continue;
      for (const { value } of (yield step).results) {
        const { verdict, account, requestId } = (value ?? {}) as Partial<Decision>;
        if (verdict === "held") cast.holds.push({ account, requestId });
      }
    }
  }
}
