import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { sendJson } from "@/lib/doors/http/respond";

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export const READY_PATH = /^\/ready(?:\?|$)/;
/** Longer than a proposal whose venue uses every deadline: a read, the send, and another read. */
const GRACE_MS = 25_000;
const IDLE_SWEEP_MS = 50;
/** After Node's 5 seconds, a server that has been busy closes connections on which the next request is already waiting. */
const KEEP_ALIVE_MS = 75_000;

/** Receives a server's requests from before it can answer them until after it has stopped listening. */
interface Reception {
  /** The port is taken first, because links need it. Requests wait until this is called. */
  open(handler: Handler): void;
  /** Takes no new connection, lets the requests under way finish, and cuts off those that outstay the grace period. */
  close(): Promise<void>;
}

export function createReception(server: Server, graceMs: number = GRACE_MS): Reception {
  const early: Parameters<Handler>[] = [];
  let handler: Handler | undefined;
  let stopping = false;
  // A request outlives its connection when the caller hangs up, and may still be placing an order.
  const underWay = new Set<Promise<void>>();

  function receive(request: IncomingMessage, response: ServerResponse): void {
    // Otherwise a busy caller would keep its connection, and the server, alive.
    if (stopping) response.setHeader("connection", "close");
    if ((stopping || !handler) && READY_PATH.test(request.url ?? "")) {
      sendJson(response, 503, { status: stopping ? "stopping" : "starting" });
    } else if (handler) {
      const handled: Promise<void> = handler(request, response).finally(() => underWay.delete(handled));
      underWay.add(handled);
    } else early.push([request, response]);
  }
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  server.on("request", receive);

  return {
    open(ready) {
      handler = ready;
      for (const waiting of early.splice(0)) receive(...waiting);
    },
    async close() {
      stopping = true;
      const sweep = setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS);
      const finished = new Promise((resolve) => server.close(resolve)).then(() => Promise.allSettled(underWay));
      let cutOff: NodeJS.Timeout | undefined;
      const outstayed = new Promise((resolve) => {
        cutOff = setTimeout(resolve, graceMs);
      });
      await Promise.race([finished, outstayed]);
      server.closeAllConnections();
      clearInterval(sweep);
      clearTimeout(cutOff);
    },
  };
}
