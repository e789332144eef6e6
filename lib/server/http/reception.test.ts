import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "./listen";
import { createReception } from "./reception";

async function setUp(graceMs?: number) {
  const server = createServer();
  const reception = createReception(server, graceMs);
  const { origin } = await listen(server, "127.0.0.1", 0);
  onTestFinished(() => server.close().closeAllConnections());
  return { server, reception, origin };
}

test("a starting server says that it is not ready, and answers other requests once it is", async () => {
  const { server, reception, origin } = await setUp();
  const early = fetch(`${origin}/page`);
  await once(server, "request");

  const ready = await fetch(`${origin}/ready`);
  expect([ready.status, await ready.json()]).toEqual([503, { status: "starting" }]);

  reception.open(async (request, response) => void response.end(request.url));
  expect(await (await early).text()).toBe("/page");
});

test("closing waits for a request whose caller has hung up", async () => {
  const { server, reception, origin } = await setUp();
  let finished = false;
  reception.open(async (_request, response) => {
    await once(response, "close");
    await sleep(200);
    finished = true;
  });
  const caller = new AbortController();
  const call = fetch(origin, { signal: caller.signal });
  await once(server, "request");
  caller.abort();
  await expect(call).rejects.toThrow();

  await reception.close();

  expect(finished).toBe(true);
});

test("a request that outstays the grace period is cut off", async () => {
  const { server, reception, origin } = await setUp(50);
  reception.open(() => new Promise(() => {}));
  const call = expect(fetch(origin)).rejects.toThrow();
  await once(server, "request");

  await reception.close();

  await call;
});

test("an idle connection is kept for longer than a minute", async () => {
  const { reception, origin } = await setUp();
  reception.open(async (_request, response) => void response.end());

  expect((await fetch(origin)).headers.get("keep-alive")).toBe("timeout=75");
});
