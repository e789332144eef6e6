import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { openSignedLog } from "@/testing/support/signed-log";
import { checkpointNow } from "../signing/days";
import { publishCheckpoints } from "./publish";
import { addTarget, listTargets } from "./targets";

test("a URL that fails is retried after growing pauses, gets every checkpoint in order, and stays secret", async () => {
  const statuses = [503, 302];
  const received: unknown[] = [];
  const server = createServer(async (request, response) => {
    const [body, status = 204] = [await json(request), statuses.shift()];
    if (status === 204) received.push(body);
    response.writeHead(status, { location: "/elsewhere" }).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const log = await openSignedLog();
  const first = await checkpointNow(...log.signing);
  await addTarget(log.store, log.clock, COMMAND_LINE, `http://127.0.0.1:${(server.address() as AddressInfo).port}/s3cret`);
  const second = await checkpointNow(...log.signing);
  const after = async (ms: number) => {
    log.clock.advanceMs(ms);
    await publishCheckpoints(log.db, log.clock);
    return (await listTargets(log.db))[0];
  };

  expect(await after(0)).toMatchObject({ waiting: 2, failures: 1, result: "HTTP 503" });
  expect(await after(10_000)).toMatchObject({ failures: 2, result: "HTTP 302: redirects are not followed" });
  expect(await after(19_999)).toMatchObject({ waiting: 2, failures: 2 });
  expect(await after(1)).toMatchObject({ waiting: 0, failures: 0 });
  await after(60_000);
  expect(received).toEqual([first, second]);
  expect(JSON.stringify([await listTargets(log.db), await log.db.all("SELECT body FROM events")])).not.toContain("s3cret");
});

test("a bad address, a repeat, or anyone but an admin is refused", async () => {
  const { store, clock, db, dataDir } = await openSignedLog();
  for (const address of ["", "relative", "ftp://example.invalid/", "https://a:b@example.invalid/", db.location]) {
    await expect(addTarget(store, clock, COMMAND_LINE, address), address).rejects.toMatchObject({ code: "invalid_input" });
  }
  await expect(addTarget(store, clock, { ...COMMAND_LINE, role: "agent" }, dataDir)).rejects.toMatchObject({ code: "forbidden" });
  await addTarget(store, clock, COMMAND_LINE, dataDir);
  await expect(addTarget(store, clock, COMMAND_LINE, `${dataDir}/`)).rejects.toMatchObject({ code: "already_exists" });
});
