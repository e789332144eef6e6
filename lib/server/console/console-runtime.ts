import type { ConsoleServices, Runtime } from "@/lib/doors/runtime/runtime";
import type { ActionCaller } from "./run-action";

/** The runtime, with what only the browser console needs. */
export interface ConsoleRuntime extends Runtime, ConsoleServices {
  /** Where Countersign is installed, which Next's bundle cannot tell from its own files. */
  packageRoot: string;
  /** Handed over with the runtime, so that the table of operations stays out of Next's bundle. */
  runAction(caller: ActionCaller, name: string, input: unknown): Promise<unknown>;
}

/** Set by the server on every request that it hands to Next: the path and query that were asked for. */
export const PATH_HEADER = "x-countersign-path";
/** Names the disposable workspace that a browser is looking at. */
export const WORKSPACE_COOKIE = "countersign.workspace";

// Next's bundle loads its own copy of this module, so the runtime is kept where both copies find it.
const shared = globalThis as { countersignRuntime?: ConsoleRuntime };

export function shareRuntime(runtime: ConsoleRuntime): void {
  shared.countersignRuntime = runtime;
}

export function sharedRuntime(): ConsoleRuntime {
  if (!shared.countersignRuntime) throw new Error("The console runs only inside `countersign serve` or `npm run dev`.");
  return shared.countersignRuntime;
}
