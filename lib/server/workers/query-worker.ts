import { parentPort, workerData } from "node:worker_threads";
import type { DatabaseSource } from "@/db/location";
import { openDatabase } from "@/db/open";
import type { Actor } from "@/lib/core/actor";
import { type ErrorData, errorData } from "@/lib/core/errors";
import { type QueryName, queriesInThread } from "@/lib/doors/runtime/queries";

export interface QueryRequest {
  id: number;
  name: QueryName;
  actor: Actor;
  params: unknown;
}

export type QueryReply = { id: number; result: unknown } | { id: number; error: ErrorData };

const { location, authToken }: DatabaseSource = workerData;
const queries = queriesInThread(await openDatabase(location, { readOnly: true, authToken }));
const reply = (message: QueryReply): void => parentPort?.postMessage(message);

parentPort?.on("message", async ({ id, name, actor, params }: QueryRequest) => {
  try {
    reply({ id, result: await queries.run(name, actor, params as never) });
  } catch (error) {
    reply({ id, error: errorData(error) });
  }
});
