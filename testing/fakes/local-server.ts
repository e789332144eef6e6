import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Received<Body> {
  path: string;
  headers: IncomingHttpHeaders;
  body: Body;
}

export interface LocalServer<Body> {
  url: string;
  received: Received<Body>[];
  close(): Promise<void>;
}

/** Answers JSON with JSON, on a free loopback port. */
export async function startLocalServer<Body>(
  answer: (request: Received<Body>) => { status?: number; headers?: Record<string, string>; body: unknown },
): Promise<LocalServer<Body>> {
  const received: Received<Body>[] = [];
  const server = createServer(async (incoming, response) => {
    const request = { path: incoming.url ?? "", headers: incoming.headers, body: (await json(incoming)) as Body };
    received.push(request);
    const { status = 200, headers, body } = answer(request);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
