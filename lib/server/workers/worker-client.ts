import { join } from "node:path";
import { Worker, type WorkerOptions } from "node:worker_threads";
import { type ErrorData, errorFromData } from "@/lib/core/errors";

type WorkerName = "query-worker" | "body-worker";
type Reply = { id: number } & ({ result: unknown } | { error: ErrorData });

interface Waiting {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

function spawnWorker(name: WorkerName, options: WorkerOptions): Worker {
  if (!import.meta.url.endsWith(".ts")) return new Worker(new URL(`${name}.js`, import.meta.url), options);
  const testBundle = process.env.COUNTERSIGN_TEST_BUNDLE;
  if (testBundle) return new Worker(join(testBundle, `${name}.js`), options);
  // Run from source, a worker does not inherit the TypeScript loader.
  const entry = JSON.stringify(new URL(`${name}.ts`, import.meta.url).href);
  return new Worker(`import("tsx/esm/api").then((tsx) => (tsx.register(), import(${entry})))`, { ...options, eval: true });
}

/** The worker starts with the first request, and again with the next one if it has died. `died` words the error of those it left. */
export function createWorkerClient(name: WorkerName, options: WorkerOptions, died: (cause: unknown) => Error) {
  const waiting = new Map<number, Waiting>();
  let worker: Worker | null = null;
  let lastId = 0;

  function settle(reply: Reply): void {
    const request = waiting.get(reply.id);
    waiting.delete(reply.id);
    if ("result" in reply) request?.resolve(reply.result);
    else request?.reject(errorFromData(reply.error));
  }

  function start(): Worker {
    let cause: unknown;
    return spawnWorker(name, options)
      .on("message", settle)
      .on("error", (error) => {
        cause = error;
      })
      .on("exit", () => {
        worker = null;
        for (const request of waiting.values()) request.reject(died(cause));
        waiting.clear();
      });
  }

  return {
    countWaiting: (): number => waiting.size,
    ask: <Result>(request: object, handedOver: ArrayBuffer[] = []): Promise<Result> =>
      new Promise((resolve, reject) => {
        const id = ++lastId;
        worker ??= start();
        worker.postMessage({ ...request, id }, handedOver);
        waiting.set(id, { resolve, reject });
      }),
    close: async (): Promise<void> => void (await worker?.terminate()),
  };
}
