import type { QueryRunner } from "@/lib/server/query-runner";
import type { Runtime } from "@/lib/server/runtime";

/** The runtime, with the worker that answers lists from the user's own database. */
export interface ApiRuntime extends Runtime {
  queries: QueryRunner;
}
