import { createServer, type RequestListener } from "node:http";
import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "@/lib/server/http/listen";
import { relay } from "./relay";

const ping = (id: number) => `{"jsonrpc":"2.0","id":${id},"method":"ping"}`;

const pong: RequestListener = (request, response) =>
  request.on("data", (body) => {
    const answer = { jsonrpc: "2.0", id: JSON.parse(body).id, result: {} };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });

async function answersTo(chunks: string[], listener = pong) {
  const server = createServer(listener);
  onTestFinished(() => server.close().closeAllConnections());
  const { origin } = await listen(server, "127.0.0.1", 0);
  const written: unknown[] = [];
  await relay({
    input: Readable.from(chunks.map((chunk) => Buffer.from(chunk))),
    write: (message) => written.push(message),
    target: async () => ({ url: new URL(origin), headers: {} }),
  });
  return written;
}

const failed = (words: string, id?: number) => ({ id, error: { message: expect.stringContaining(words) } });

test("a bad line is answered with its fault, and the next is still served", async () => {
  const tooLong = "x".repeat(5 * 1024 * 1024);
  const twice = '{"jsonrpc":"2.0","id":2,"method":"ping","method":"tools/list"}';
  const chunks = ["{oops\n", `${twice}\n`, '{"id":3}\n', tooLong, `${tooLong}\n\r\n`, ping(4).slice(0, 9), ping(4).slice(9)];
  expect(await answersTo(chunks)).toMatchObject([
    failed("not valid JSON"),
    failed("appears twice", 2),
    failed("JSON-RPC", 3),
    failed("8 MiB"),
    { id: 4, result: {} },
  ]);
});

test.each<[string, RequestListener]>([
  ["is dropped", (request) => request.socket.destroy()],
  ["ends with no answer", (_request, response) => response.writeHead(200, { "content-type": "text/event-stream" }).end()],
  ["gets a gateway's error", (_request, response) => response.writeHead(502).end("Bad gateway")],
])("a call that %s is not sent again, and its outcome is called unknown", async (_how, listener) => {
  let received = 0;
  const answers = await answersTo([ping(1)], (request, response) => {
    received += 1;
    listener(request, response);
  });
  expect(answers).toMatchObject([failed("may have taken effect", 1)]);
  expect(received).toBe(1);
});

test("a cancelled call gets no answer, and does not keep the bridge alive", async () => {
  const cancel = '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}';
  expect(await answersTo([`${ping(1)}\n${cancel}\n`], () => {})).toEqual([]);
});
