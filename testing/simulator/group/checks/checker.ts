import type { Side } from "@/lib/core/action";
import { decisionIdFor } from "@/lib/core/decision-id";
import type { LogEvent } from "@/lib/core/events/events";
import { clientOrderIdOf, type OrderPayload } from "@/lib/core/order";
import { SECOND_MS } from "@/lib/core/time";
import type { VenueAnswer, VenueRead } from "@/lib/core/venue-read";
import type { ReadRequest } from "@/lib/venues/common/venue";
import { signOf } from "../../model/truth";
import type { Action, Call, GroupTerms, Opening, Step } from "../model/script";
import { GateCloses } from "./closes";
import { checkEntry, type Placed } from "./entries";
import { Fund } from "./fund";
import { Group } from "./group";
import { checkLatch, checkLatchesAfterPass, checkReading } from "./losses";
import { type Member, orderOf } from "./member";
import { checkVerdict } from "./refusals";

/** Sees what passes between the gates and the venue. */
export interface VenueWatcher {
  shown(account: string, request: ReadRequest, read: VenueRead): void;
  sent(account: string, order: OrderPayload): void;
  answered(account: string, clientOrderId: string, answer: VenueAnswer): void;
  touchOf(symbol: string, side: Side): number;
}

export interface Outcome {
  /** For each call. */
  results: { value?: unknown; error?: string; message?: string }[];
  crashed: boolean;
  /** What work in the background threw. */
  faults: string[];
}

const CALL_BEHIND: Partial<Record<LogEvent["type"], string>> = {
  "group.set": "group",
  "group.halted": "halt",
  "group.resumed": "resume",
};

const groupNamedIn = ({ args }: Call): string | undefined => args.group ?? args.name;

/**
 * Holds the gates to a group's rules, by its own arithmetic on what the venue showed, what was sent and what operators asked for.
 * The log tells it in which order the calls of one step took effect, and what the gate decided. It takes no figure from there.
 */
export class Checker implements VenueWatcher {
  readonly fund: Fund;
  private readonly closes: GateCloses;
  /** What agents have proposed, by the client order id that it would get. */
  private readonly actions = new Map<string, Action>();
  /** This step's orders, by their ids. */
  private readonly sends = new Map<string, { tick: number; isEntry: boolean }>();

  constructor(opening: Opening) {
    this.fund = new Fund(opening);
    this.closes = new GateCloses(this.fund);
  }

  touchOf(symbol: string, side: Side): number {
    return this.fund.touchOf(symbol, signOf(side));
  }

  shown(account: string, request: ReadRequest, read: VenueRead): void {
    this.fund.member(account).noteRead(request, read, this.fund.nowMs);
  }

  sent(account: string, payload: OrderPayload): void {
    const { fund } = this;
    const order = orderOf(payload, this.touchOf(payload.symbol, payload.side));
    const [member, action] = [fund.member(account), this.actions.get(order.id)];
    if (!action) this.closes.checkSent(member, order);
    if (order.isEntry && action?.type === "close")
      fund.fail("way_out", `a close of ${account}'s ${order.symbol} was sent so that it could open a position the other way`);
    this.sends.set(order.id, { tick: fund.nextTick(), isEntry: order.isEntry });
    member.noteSent(order);
  }

  answered(account: string, clientOrderId: string, answer: VenueAnswer): void {
    if (answer.outcome === "unknown") this.fund.count("answers lost");
    this.fund.member(account).noteAnswer(clientOrderId, answer);
  }

  begin(step: Step): void {
    const { fund } = this;
    for (const { kind, args } of step) {
      const { account = "", requestId = "", symbol = "", bid = 0, ask = 0, mark, action, seconds = 0 } = args;
      if (kind === "wait") fund.nowMs += seconds * SECOND_MS;
      if (kind === "quote") fund.quotes[symbol] = { bid, ask, mark };
      if (action) this.actions.set(clientOrderIdOf(decisionIdFor(account, requestId)), action);
    }
    for (const group of fund.groups.values()) group.startStep(fund.nowMs);
  }

  end(step: Step, { results, crashed, faults }: Outcome, logged: readonly LogEvent[]): void {
    const { fund } = this;
    const thrown = results.flatMap(({ error, message = "" }) => (error === "internal_error" ? message : []));
    for (const message of [...faults, ...thrown]) fund.fail("no_internal_error", message);
    if (crashed) fund.count("crashes");

    for (const group of fund.groups.values()) group.allowPeak();
    const unlogged = this.followLog(step, logged);
    // What an operator was told has been done binds from now on, whatever the log says.
    for (const call of unlogged) if (!results[step.indexOf(call)]?.error) this.obey(call);

    for (const member of fund.members.values()) this.closes.follow(member);
    const isPass = step.length === 1 && step[0]?.kind === "sync" && step[0].args.account === undefined && !crashed;
    for (const group of fund.groups.values()) {
      if (isPass) this.afterPass(group);
      else group.noteResult();
      if (!crashed) group.noteReadsStored();
    }
    for (const member of fund.members.values()) {
      if (isPass) this.closes.checkProgress(member);
      if (!crashed) this.closes.noteStored(member);
      member.endStep(!crashed, fund.slack === 0 || fund.groupsOf(member).length > 0);
    }
    this.sends.clear();
  }

  /** Gives the calls on groups that the log has no event for. */
  private followLog(step: Step, logged: readonly LogEvent[]): Set<Call> {
    const { fund } = this;
    const unlogged = new Set(step.filter(groupNamedIn));
    const placed: Placed[] = [];
    // A refusal takes no room, so it may be stored just after the change that ends its cause.
    const excused = new Set<string>();
    const flattening = [...fund.members.values()].filter((member) => this.closes.isFlattening(member));
    for (const event of logged) {
      if (event.type === "order.placed") placed.push(this.checkPlaced(event, placed, flattening));
      if (event.type === "order.moved") this.closes.noteOrder(fund.member(event.account ?? ""), event.body.order.payload.symbol);
      if (event.type === "decision.judged") this.checkJudged(event, placed, excused);
      if (event.account !== null || !("group" in event.body)) continue;
      const name = event.body.group;
      const call = [...unlogged].find((each) => each.kind === CALL_BEHIND[event.type] && groupNamedIn(each) === name);
      if (call) {
        unlogged.delete(call);
        for (const code of causesEndedBy(call)) excused.add(code);
        this.obey(call);
      }
      const group = fund.groups.get(name ?? "") as Group;
      if (event.type === "group.latched") {
        checkLatch(fund, group, event.body.code);
        this.closes.noteLatch(group);
      }
      if (event.type === "group.read" || event.type === "group.set") checkReading(fund, group, event.body.book);
    }
    for (const { member, order } of placed) if (!this.sends.has(order.id)) member.noteUnsent(order);
    for (const [id, { isEntry }] of this.sends) {
      if (isEntry && !placed.some(({ order }) => order.id === id))
        fund.fail("within_group_limits", `the entry ${id} was sent without being stored in the same step`);
    }
    return unlogged;
  }

  private checkJudged({ account, body }: LogEvent<"decision.judged">, earlier: readonly Placed[], excused: Set<string>): void {
    const member = this.fund.member(account ?? "");
    const action = this.actions.get(clientOrderIdOf(body.decisionId)) ?? { type: "close" };
    const codes = this.closes.mayBeClosingOnLoss(member) ? new Set([...excused, "group_daily_loss"]) : excused;
    checkVerdict(this.fund, member, action, body, earlier, codes);
  }

  private checkPlaced({ account, body }: LogEvent<"order.placed">, earlier: readonly Placed[], flattening: Member[]): Placed {
    const { fund, closes } = this;
    const { payload } = body.order;
    const [member, order] = [fund.member(account ?? ""), orderOf(payload, this.touchOf(payload.symbol, payload.side))];
    const sent = this.sends.get(order.id);
    if (!this.actions.has(order.id)) closes.checkCause(member, order, flattening.includes(member));
    if (order.isEntry && sent) {
      checkEntry(fund, { member, order }, sent.tick, earlier);
      closes.checkEntry(member);
    }
    if (!sent) fund.count("orders stored and not sent");
    if (body.approved) fund.count("entries sent on approval");
    return { member, order };
  }

  private obey(call: Call): void {
    const { fund } = this;
    const name = groupNamedIn(call) ?? "";
    const group = fund.groups.get(name);
    if (call.kind === "halt" && group) group.halt = call.args.level ?? null;
    if (call.kind === "resume") group?.resume();
    if (call.kind !== "halt" && group) this.closes.release(group);
    if (call.kind !== "group") return;
    const { accounts, limits } = call.args as GroupTerms;
    const members = accounts.map((id) => fund.member(id));
    // A server adds its own unstored reads to the stored marks, and each may be as far from the latest.
    const settings = { slack: 2 * fund.slack, intervalMs: fund.opening.equityIntervalMs };
    if (group) group.change(members, limits);
    else fund.groups.set(name, new Group(name, members, limits, fund.nowMs, settings));
    fund.groups.get(name)?.allowPeak();
    fund.count("versions of a group");
  }

  private afterPass(group: Group): void {
    group.notePass();
    checkLatchesAfterPass(this.fund, group);
    if (group.latches.length === 0 && (group.halt ?? "pause") === "pause") return;
    for (const { id, step, latest } of group.members) {
      const resting = latest.orders.find(({ isEntry, fate }) => isEntry && fate === "taken");
      if (resting && step.readFrom >= 0)
        this.fund.fail(
          group.latches.length > 0 ? "group_latch" : "group_halt",
          `a pass left ${id}'s entry in ${resting.symbol} to rest`,
        );
    }
  }
}

function causesEndedBy({ kind }: Call): string[] {
  if (kind === "halt") return [];
  const byResume = ["halted", "group_drawdown"];
  return kind === "resume"
    ? byResume
    : [...byResume, "group_daily_loss", "group_unavailable", "group_gross_exposure", "group_asset_exposure"];
}
