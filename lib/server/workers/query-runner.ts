import { join } from "node:path";
import { Worker } from "node:worker_threads";
import type { DatabaseSource } from "@/db/location";
import { errorFromData, refusal } from "@/lib/core/errors";
import type { QueryRunner } from "@/lib/doors/runtime/queries";
import type { QueryReply, QueryRequest } from "./query-worker";

const MAX_WAITING_QUERIES = 200;

interface Waiting {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

function spawnWorker(workerData: DatabaseSource): Worker {
  if (!import.meta.url.endsWith(".ts")) return new Worker(new URL("query-worker.js", import.meta.url), { workerData });
  const testBundle = process.env.COUNTERSIGN_TEST_BUNDLE;
  if (testBundle) return new Worker(join(testBundle, "query-worker.js"), { workerData });
  // Run from source, a worker does not inherit the TypeScript loader.
  const entry = JSON.stringify(new URL("query-worker.ts", import.meta.url).href);
  return new Worker(`import("tsx/esm/api").then((tsx) => (tsx.register(), import(${entry})))`, { eval: true, workerData });
}

/** The worker starts with the first query, and again with the next one if it has died. */
export function createQueryRunner(source: DatabaseSource): QueryRunner {
  const waiting = new Map<number, Waiting>();
  let worker: Worker | null = null;
  let lastId = 0;

  function settle(reply: QueryReply): void {
    const query = waiting.get(reply.id);
    waiting.delete(reply.id);
    if ("result" in reply) query?.resolve(reply.result);
    else query?.reject(errorFromData(reply.error));
  }

  function start(): Worker {
    let cause: unknown;
    return spawnWorker(source)
      .on("message", settle)
      .on("error", (error) => {
        cause = error;
      })
      .on("exit", () => {
        worker = null;
        for (const query of waiting.values())
          query.reject(refusal("storage_unavailable", "The database could not be read.", cause));
        waiting.clear();
      });
  }

  return {
    run: (name, actor, params) =>
      new Promise((resolve, reject) => {
        if (waiting.size >= MAX_WAITING_QUERIES) {
          throw refusal("rate_limited", `${MAX_WAITING_QUERIES} console queries are already waiting. Try again in a moment.`);
        }
        const request: QueryRequest = { id: ++lastId, name, actor, params };
        worker ??= start();
        worker.postMessage(request);
        waiting.set(request.id, { resolve, reject });
      }),
    close: async () => {
      await worker?.terminate();
    },
  };
}
