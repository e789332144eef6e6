import type { Actor } from "@/lib/core/actor";
import type { Gate } from "@/lib/gate/gate";
import type { Upstream } from "./upstream";

/** One call, by one agent at one account. */
export interface Session {
  gate: Gate;
  actor: Actor;
  account: string;
  upstream: Upstream;
  /** Records that the call, or a part of it, was turned down without a decision. It never rejects. */
  noteRefusal(code: string, reason: string): Promise<void>;
}
