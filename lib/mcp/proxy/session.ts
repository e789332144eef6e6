import type { Actor } from "@/lib/core/actor";
import type { Gate } from "@/lib/gate/gate";
import type { Upstream } from "./upstream";

/** One agent at one account. */
export interface Session {
  gate: Gate;
  actor: Actor;
  account: string;
  upstream: Upstream;
}
