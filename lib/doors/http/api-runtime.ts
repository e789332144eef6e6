import type { QueryRunner } from "@/lib/doors/runtime/queries";
import type { Runtime } from "@/lib/doors/runtime/runtime";

/** The runtime, with the worker that answers lists from the user's own database. */
export interface ApiRuntime extends Runtime {
  queries: QueryRunner;
}
