import type { ClaimsRequest, ClaimsResult, MemoryItem, RecallRequest, RecallResult, Remembered } from "./memory-types.js";
import type { OutcomeRequest, Outcomes } from "./outcome-types.js";
import { send } from "./send.js";
import { type ClientOptions, settingsOf } from "./settings.js";
import type { Decision, Proposal, Receipted, Snapshot, SnapshotRequest } from "./types.js";
import { type WaitOptions, waitForApproval } from "./wait-for-approval.js";

export { CountersignError } from "./error.js";
export type * from "./memory-types.js";
export type * from "./outcome-types.js";
export type * from "./types.js";
export type { ClientOptions, WaitOptions };

export interface CallOptions {
  /** Stops waiting and retrying. It does not take back an order that was sent. */
  signal?: AbortSignal;
}

export interface Client {
  /** One coherent view of the account. Put its `context` in the prompt, and its `id` in the proposal. */
  snapshot(request?: SnapshotRequest, options?: CallOptions): Promise<Receipted<Snapshot>>;
  /** Judges the action, and sends it at most once if it passes. Any verdict is a result, not an error. */
  propose(proposal: Proposal, options?: CallOptions): Promise<Receipted<Decision>>;
  /** Judges and records the action. Places and reserves nothing. */
  evaluate(proposal: Proposal, options?: CallOptions): Promise<Receipted<Decision>>;
  /** A decision as it now stands. */
  decision(id: string, options?: CallOptions): Promise<Receipted<Decision>>;
  /** The decision once its hold has ended, or as it stands when the time is up. One that is not held comes back at once. */
  waitForApproval(decision: Decision, options?: WaitOptions): Promise<Receipted<Decision>>;
  /** Stores an item, bound to this client's account unless it names one. */
  remember(item: MemoryItem, options?: CallOptions): Promise<Receipted<Remembered>>;
  recall(request: RecallRequest, options?: CallOptions): Promise<Receipted<RecallResult>>;
  recallOutcomes(request: OutcomeRequest, options?: CallOptions): Promise<Receipted<Outcomes>>;
  /** Hands in what subagents returned. The result says which claims hold for this account and request. */
  claims(request: ClaimsRequest, options?: CallOptions): Promise<Receipted<ClaimsResult>>;
}

/** A client for one account. It makes no call until it is asked to. */
export function createClient(clientOptions: ClientOptions): Client {
  const settings = settingsOf(clientOptions);

  function post<Reply>(path: string, request: object, options?: CallOptions, requestId?: string): Promise<Reply> {
    const { account = settings.account } = request as { account?: string };
    return send(settings, { path, body: { ...request, account }, requestId, signal: options?.signal });
  }
  function judge(path: string, proposal: Proposal, options?: CallOptions): Promise<Receipted<Decision>> {
    const requestId = proposal.requestId ?? crypto.randomUUID();
    return post(path, { ...proposal, requestId }, options, requestId);
  }
  const decision: Client["decision"] = (id, options) =>
    send(settings, { path: `/decisions/${encodeURIComponent(id)}`, signal: options?.signal });

  return {
    snapshot: (request = {}, options) => post("/snapshots", request, options),
    propose: (proposal, options) => judge("/decisions", proposal, options),
    evaluate: (proposal, options) => judge("/evaluations", proposal, options),
    decision,
    waitForApproval: (held, options = {}) => waitForApproval(held, () => decision(held.id, options), options),
    remember: (item, options) => post("/memories", item, options),
    recall: (request, options) => post("/recalls", request, options),
    recallOutcomes: (request, options) => post("/outcome-recalls", request, options),
    claims: (request, options) => post("/claims", request, options),
  };
}
