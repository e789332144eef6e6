import type { Action } from "../action";
import type { DecimalText } from "../decimal";
import { hashOf } from "../hash";
import type { Patch } from "../json-patch";
import type { Fate, FlagDetail, MemoryItem, Receiver, UsedFate } from "../memory/item";
import type { Hold, HoldStatus } from "../messages/decisions";
import type { EvidenceLevel } from "../names";
import type { Instruction, Order, OrderMove } from "../order";
import type { Plan } from "../plan";
import type { Mandate, ReasonCode } from "../rules";
import type { Circumstances, Judgement, PolicyVersion } from "../rules/types";
import type { AccountConfig } from "../state/account-state";
import type { ShownFacts } from "../state/as-shown";
import type { GroupStanding } from "../state/group-state";
import type { IsoTime } from "../time";
import type { RoundTrip } from "../trade";
import type { VenueAnswer } from "../venue-read";
import type { FactLayer, HaltLevel, Stamps } from "../world/world";
import type { AlertEvents } from "./alerts";
import type { ClosingEvents } from "./closing";
import type { GroupEvents } from "./groups";
import type { HistoryChunk, HistoryImported } from "./history";
import type { LedgerEvents } from "./ledger";
import type { ResearchEvents } from "./research";
import type { ServerEvents } from "./server";

/** What the model was given and gave back. Each long part is named by its content hash. */
export interface ModelRecord {
  name: string;
  prompt?: string;
  response?: string;
  reasoning?: string;
  params?: string;
}

export interface Proposed {
  decisionId: string;
  /** An evaluation is a pre-check: it places nothing and does not use up its request id. */
  kind: "proposal" | "evaluation";
  requestId: string;
  agent: string;
  evidence: EvidenceLevel;
  action: Action;
  rationale?: string;
  strategy?: string;
  usedMemory?: string[];
  model?: ModelRecord;
  /** An exit past its key's quota: of `model` only the name is kept, `rationale` is cut short and `usedMemory` is left out. */
  overQuota?: true;
}

export interface Judged extends Judgement {
  decisionId: string;
  /** An approval, and a retry of an order that was never placed, judge the same decision again. */
  occasion: "proposal" | "approval" | "retry";
  policyVersion: PolicyVersion;
  snapshotId: string | null;
  mandateVersion: number;
  circumstances: Circumstances;
  /** Turns the snapshot seen (or `{}`, if there was none) into the pre-submit state. */
  preSubmit: Patch;
  changed: string[];
  flags: string[];
  flagDetails?: FlagDetail[];
  /** One for each distinct id in `usedMemory`. */
  usedFates?: UsedFate[];
  /** One plain sentence for a person. */
  summary: string;
}

export interface EventBodies extends ClosingEvents, AlertEvents, LedgerEvents, GroupEvents, ServerEvents, ResearchEvents {
  "account.opened": { config: AccountConfig; by: string };
  "mandate.set": { version: number; hash: string; by: string; note?: string };
  /** With `untilReconciled`, it cannot be lifted until the account agrees with its venue. */
  "halt.set": { level: HaltLevel; by: string; note?: string; untilReconciled?: true; withAll?: true };
  /** `peakEquity` is set when a drawdown latch was cleared. */
  "halt.lifted": { by: string; peakEquity: DecimalText | null; note?: string; withAll?: true };
  /** These two belong to no account. Each follows the events marked `withAll` that one request stored in these accounts. */
  "accounts.halted": { accounts: string[]; level: HaltLevel; by: string; note?: string };
  "accounts.resumed": { accounts: string[]; by: string; note?: string };
  /** The account joined a group, or the group's halt or latches changed. Null once it has left. */
  "group.noted": { group: string; standing: GroupStanding | null };

  /** `layers` holds content hashes. `cutoffSeq` is the last event that it could have known. */
  "snapshot.taken": {
    snapshotId: string;
    agent: string;
    cutoffSeq: number;
    layers: Record<FactLayer, string>;
    stamps: Stamps;
    follows: string | null;
    /** What was retrieved for it. `layer` is the content hash of the memory layer shown. */
    memory?: { query?: string; fates: Fate[]; layer: string };
    /** For one made from replies that the agent was shown: the `seq` of each of those `reading.shown` events. */
    readings?: number[];
  };
  /** A reading call through a proxy. `args` and `reply` are content hashes of text, which is `cut` if it was too long. */
  "reading.shown": { agent: string; tool: string; args: string; reply: string; cut: boolean; facts: ShownFacts };
  /** A call that a proxy turned down before any decision. `args` is the content hash of text, cut like a reading's. */
  "call.refused": { agent: string; tool: string; args: string; cut: boolean; code: string; reason: string };
  "decision.proposed": Proposed;
  "decision.judged": Judged;
  /** `positions` turns the pre-submit quantities into the settled ones. */
  "decision.settled": {
    decisionId: string;
    requestId: string;
    cash: DecimalText;
    positions: Patch;
    /** On a margin account. */
    margin?: { equity: DecimalText; marginUsed: DecimalText; freeMargin: DecimalText };
    /** On a margin account that has equity. */
    leverage?: DecimalText;
    /** Of the order's symbol, if it has one. */
    liquidationPrice?: DecimalText;
  };
  "decision.noted": { decisionId: string; by: string; note: string };
  /** False takes an earlier mark back. */
  "decision.reviewed": { decisionId: string; by: string; reviewed: boolean };

  /** A claim has a `receiver`. `portfolio` hashes the cash and positions of the snapshot that the item is bound to. */
  "memory.recorded": {
    item: MemoryItem;
    by: string;
    /** The accounts of the agent key `by`, or null if it is none. A claim lacks it, and so does an item of format 1. */
    writerAccounts?: readonly string[] | null;
    receiver?: Receiver;
    supersedesSeq?: number;
    portfolio?: string;
  };
  "memory.retired": { itemSeq: number; by: string; note?: string };
  "memory.recalled": {
    snapshotId: string;
    agent: string;
    query: string;
    symbol?: string;
    fates: Fate[];
    /** Of a recall of outcomes: the trades and beliefs that it returned, best first. */
    outcomes?: { id: string; summary: string }[];
  };
  "claims.delivered": { snapshotId: string; agent: string; parentRequest: string; fates: Fate[] };
  "plan.created": { plan: Plan; by: string };
  "plan.cancelled": { planId: string; by: string };

  "history.chunk": HistoryChunk;
  "history.imported": HistoryImported;
  "trade.reported": { trade: RoundTrip; by: string };

  /** `approvalsNeeded` is as things stood then. It is worked out again at each approval. */
  "hold.opened": { decisionId: string; approvalsNeeded?: 2 } & Pick<Hold, "qty" | "fingerprint" | "expiresAt">;
  /** The first of two approvals. `by` is the user or key, and `person` whom that counts as. */
  "hold.approved": { decisionId: string; by: string; person: string; note?: string };
  /** With `codes`, the decision is rejected by this event. Without, a `decision.judged` beside it gives the verdict. */
  "hold.ended": {
    decisionId: string;
    status: Exclude<HoldStatus, "waiting">;
    by: string | null;
    /** For the second of two approvals: whom `by` counts as. */
    person?: string;
    note?: string;
    codes?: ReasonCode[];
  };

  /** `sent` is false in an account that only judges: the order counts toward later limits and goes nowhere. */
  "order.placed": { order: Order; askedSize: string; approved: boolean; approvedTwice?: true; sent: boolean };
  /** The order as it stands after the move. A null move changed something other than its status. */
  "order.moved": {
    order: Order;
    move: OrderMove | null;
    cause:
      | "submit"
      | "cancel"
      | "lookup"
      | "fill"
      | "claim_expired"
      | "operator"
      | "cancel_requested"
      | "clearing"
      | "split"
      | "legs"
      | "rest";
    answer?: VenueAnswer;
    by?: string;
    note?: string;
  };
  /** A lookup of an order in doubt that did not end the doubt. Only a change of result is recorded. */
  "order.looked_up": { decisionId: string; result: "not_found" | "failed" };
  "instruction.given": { decisionId: string; instruction: Instruction };
  /** `restoring` marks the answer to a stop that the gate was putting back after the decision's own order. */
  "instruction.answered": { decisionId: string; answer: VenueAnswer; restoring?: true };
  /** The gate gave up putting legs back. */
  "instruction.dropped": { decisionId: string; note: string };
}

export type EventType = keyof EventBodies;

/** `time` is when it happened by the gate's clock, which in a replay is long before it was appended. */
export type BodyOf<Type extends EventType> = EventBodies[Type] & { time: IsoTime };

/** An event that is not in the log yet. */
export type NewEvent<Type extends EventType = EventType> = {
  [T in Type]: {
    type: T;
    body: BodyOf<T>;
    /** For `mandate.set`: the document that `body.hash` names. It is stored as content, not in the event. */
    mandate?: Mandate;
  };
}[Type];

export interface Envelope {
  seq: number;
  at: IsoTime;
  account: string | null;
  prev: string;
  hash: string;
}

/** An event as it was written and hashed. `v` is the version of its body, which may be older than today's. */
export type StoredEvent = Envelope & { type: string; body: { v: number } };

/** An event of the log, in today's shape. */
export type LogEvent<Type extends EventType = EventType> = { [T in Type]: Envelope & { type: T; body: BodyOf<T> } }[Type];

export function newEvent<Type extends EventType>(type: Type, time: IsoTime, body: EventBodies[Type]): NewEvent<Type> {
  return { type, body: { time, ...body } } as NewEvent<Type>;
}

export function hashEvent(event: Omit<Envelope, "hash"> & { type: string; body: unknown }): string {
  const { seq, at, type, account, body, prev } = event;
  return hashOf({ seq, at, type, account, body, prev });
}

/** The decision whose trace the event belongs in, if any. */
export function decisionIdOf({ body }: Pick<NewEvent, "body">): string | null {
  if ("order" in body) return body.order.decisionId;
  return "decisionId" in body ? (body.decisionId ?? null) : null;
}

export function hashesNamedBy(event: LogEvent): string[] {
  if (event.type === "mandate.set") return [event.body.hash];
  if (event.type === "research.started") return [event.body.settings];
  if (event.type === "research.ended") return event.body.result ? [event.body.result] : [];
  if (event.type === "call.refused") return [event.body.args];
  if (event.type === "reading.shown") return [event.body.args, event.body.reply];
  if (event.type === "snapshot.taken") {
    const { layers, memory } = event.body;
    return [...Object.values(layers), ...(memory ? [memory.layer] : [])];
  }
  if (event.type !== "decision.proposed" || !event.body.model) return [];
  const { prompt, response, reasoning, params } = event.body.model;
  return [prompt, response, reasoning, params].filter((hash) => hash !== undefined);
}
