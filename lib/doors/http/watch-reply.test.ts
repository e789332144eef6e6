import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { MIB } from "@/lib/core/bytes";
import { Streamed } from "@/lib/doors/operations/operation";
import { listenOnLoopback } from "@/testing/fakes/fake-server";
import { sendStream } from "./respond";
import { watchReply } from "./watch-reply";

const never = async () => false;

/** Asks over HTTP/1.0, where only a reset tells a part from the whole. */
async function ask(answer) {
  let close: () => void;
  const closed = new Promise((resolve) => {
    close = resolve;
  });
  const server = await listenOnLoopback((_request, response) => answer(response.once("close", close)));
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1").pause();
  onTestFinished(() => socket.destroy() && server.close());
  socket.write("GET / HTTP/1.0\r\n\r\n");
  return { socket, closed };
}

test("a reader that takes nothing is dropped", async () => {
  const { socket, closed } = await ask((response) => {
    watchReply(response, never, 50);
    response.end(Buffer.alloc(32 * MIB));
  });
  await closed;
  expect(
    await text(socket).then(
      ({ length }) => length,
      () => 0,
    ),
  ).toBeLessThan(32 * MIB);
});

test("a reply that is slow to make is not taken for a stalled reader", async () => {
  const { socket } = await ask(async (response) => {
    watchReply(response, never, 20);
    await sleep(100);
    response.end("whole");
  });
  expect(await text(socket)).toMatch(/whole$/);
});

test("an export ends in an error at the first page after its key is revoked", async () => {
  let isRevoked = false;
  let received = "";
  async function* pages() {
    yield "first\n";
    while (!received.includes("first")) await sleep(5);
    isRevoked = true;
    yield "second\n";
  }
  const { socket } = await ask((response) =>
    sendStream(response, new Streamed("text/plain", pages()), async () => isRevoked).catch(() => {}),
  );
  socket.on("data", (chunk) => {
    received += chunk;
  });
  expect(await once(socket.resume(), "error")).toMatchObject([{ code: "ECONNRESET" }]);
  expect(received).toMatch(/first\n$/);
});
