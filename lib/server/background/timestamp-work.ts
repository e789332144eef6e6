import { stampBacklog } from "@/lib/features/audit/timestamps/backlog";
import type { Gate } from "@/lib/gate/gate";
import { type Repeating, repeat } from "./repeat";

const PAUSE_MS = 3000;

/** A loop of its own, so that a silent authority delays neither other background work nor a shutdown. */
export function keepTimestamping({ store, clock }: Gate, onError: (error: unknown) => void): Repeating {
  const stopping = new AbortController();
  const passes = repeat(() => stampBacklog(store, clock, { stop: stopping.signal }), PAUSE_MS, onError);
  return {
    stop() {
      stopping.abort();
      return passes.stop();
    },
  };
}
