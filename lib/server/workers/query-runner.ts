import type { DatabaseSource } from "@/db/location";
import { refusal } from "@/lib/core/errors";
import type { QueryRunner } from "@/lib/doors/runtime/queries";
import type { QueryRequest } from "./query-worker";
import { createWorkerClient } from "./worker-client";

const MAX_WAITING_QUERIES = 200;

export function createQueryRunner(source: DatabaseSource): QueryRunner {
  const worker = createWorkerClient("query-worker", { workerData: source }, (cause) =>
    refusal("storage_unavailable", "The database could not be read.", cause),
  );
  return {
    run(name, actor, params) {
      if (worker.countWaiting() >= MAX_WAITING_QUERIES) {
        return Promise.reject(
          refusal("rate_limited", `${MAX_WAITING_QUERIES} console queries are already waiting. Try again in a moment.`),
        );
      }
      return worker.ask({ name, actor, params } satisfies Omit<QueryRequest, "id">);
    },
    close: worker.close,
  };
}
