// @module-tag slow
import { expect, onTestFinished, test, vi } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { COMMAND_LINE } from "@/lib/core/actor";
import { startLocalAuthority } from "@/testing/fakes/fake-timestamp-authority";
import { temporaryPath } from "@/testing/support/database";
import { AGENT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { exportLines } from "../export/export";
import { checkpointNow, listDays, sealDays } from "../signing/days";
import { openSigner } from "../signing/signing-key";
import { verifyExport } from "../verify/verify-export";
import { readTimestampStatus, stampBacklog } from "./backlog";
import { presetAuthority } from "./request-token";
import { setTimestamping, stampNow } from "./set-timestamping";
import { listTimestamps } from "./stored";
import { verifyToken } from "./verify-token";

async function twoSealedDays() {
  const desk = await openTestDesk();
  const tsa = await startLocalAuthority();
  onTestFinished(tsa.close);
  const signer = openSigner({ dataDir: temporaryPath("."), databaseLocation: desk.db.location });
  for (let day = 0; day < 2; day++) {
    desk.clock.advanceMs(86_400_000);
    await sealDays(desk.store, signer, desk.clock);
  }
  await desk.paper.setQuotes([{ symbol: "ACME", bid: "100", ask: "100" }]);
  const own = { use: "own", url: tsa.url, certificates: tsa.certificates } as const;
  return {
    desk,
    tsa,
    own,
    signer,
    turnOn: () => setTimestamping(desk.gate, COMMAND_LINE, own),
    pass: (stop?: AbortSignal) => stampBacklog(desk.store, desk.clock, { stop }),
    status: () => readTimestampStatus(desk.db),
  };
}

test("nothing is sent until it is turned on, and then each day is stamped once", async () => {
  const { desk, tsa, turnOn, pass, status } = await twoSealedDays();
  expect(await pass()).toEqual([]);
  await turnOn();
  await turnOn();
  expect(await desk.events("timestamping.set")).toHaveLength(1);
  expect([await pass(), await pass()]).toEqual([["2026-01-06", "2026-01-05"], []]);
  expect(tsa.requests).toHaveLength(2);

  const tokens = await listTimestamps(desk.db);
  const checks = (await listDays(desk.db)).map(({ root }, index) =>
    verifyToken(tokens[index]?.token ?? "", { hash: root, trusted: [tsa.certificates] }),
  );
  expect(checks).toMatchObject([{ ok: true }, { ok: true }]);
  expect(await status()).toMatchObject({ stamped: 2, backlog: 0, latest: { day: "2026-01-06", signer: "signer" } });
  expect(await checkDatabase(desk.db)).toMatchObject({ ok: true });
});

test("with the authority down the backlog shows, waits double up to an hour, and it clears when it is back", async () => {
  const { desk, tsa, turnOn, pass, status } = await twoSealedDays();
  const working = tsa.answer;
  tsa.answer = (_, response) => response.writeHead(503).end();
  await turnOn();
  const waits = [];
  for (let attempt = 0; attempt < 9; attempt++) {
    await pass();
    await pass();
    const waitMs = Date.parse((await status()).failure?.retryAt ?? "") - desk.clock.nowMs();
    waits.push(waitMs / 1000);
    desk.clock.advanceMs(waitMs);
  }
  expect(waits).toEqual([30, 60, 120, 240, 480, 960, 1920, 3600, 3600]);
  expect(tsa.requests).toHaveLength(9);
  expect(await status()).toMatchObject({
    backlog: 2,
    oldestWaiting: "2026-01-05",
    failure: { attempts: 9, message: "The authority answered HTTP 503." },
  });
  await pass();
  tsa.answer = working;
  expect(await stampNow(desk.gate, COMMAND_LINE)).toHaveLength(2);
  expect(await status()).toMatchObject({ backlog: 0, failure: null });
});

test("trading goes on while the authority hangs, and stopping does not wait for it", async () => {
  const { desk, tsa, turnOn, pass, status } = await twoSealedDays();
  tsa.answer = () => undefined;
  await turnOn();
  const stopping = new AbortController();
  const hanging = pass(stopping.signal);
  await vi.waitUntil(() => tsa.requests.length === 1, 4000);
  expect((await desk.propose(buy(1))).verdict).toBe("allowed");
  stopping.abort();
  expect(await hanging).toEqual([]);
  expect(await status()).toMatchObject({ backlog: 2, failure: null });
});

test("an untrusted signer's token is not kept", async () => {
  const { desk, own, pass, status } = await twoSealedDays();
  await setTimestamping(desk.gate, COMMAND_LINE, { ...own, certificates: presetAuthority().certificates });
  await pass();
  expect(await status()).toMatchObject({ stamped: 0, failure: { message: expect.stringContaining("No valid chain") } });
});

test("turning it off ends a pass under way", async () => {
  const { desk, tsa, turnOn, pass, status } = await twoSealedDays();
  tsa.answer = async (query, response) => {
    await setTimestamping(desk.gate, COMMAND_LINE, { use: "none" });
    response.end(tsa.reply(query));
  };
  await turnOn();
  await pass();
  expect(await status()).toMatchObject({ url: null, stamped: 1, backlog: 1 });
});

test("only an admin of every account may set it, and never to a URL with a secret", async () => {
  const { desk, own } = await twoSealedDays();
  for (const actor of [AGENT, OPERATOR, { ...COMMAND_LINE, accounts: ["main"] }]) {
    await expect(setTimestamping(desk.gate, actor, own)).rejects.toMatchObject({ code: "forbidden" });
    await expect(stampNow(desk.gate, actor)).rejects.toMatchObject({ code: "forbidden" });
  }
  for (const url of [`${own.url}?key=secret`, own.url.replace("//", "//me:secret@")]) {
    await expect(setTimestamping(desk.gate, COMMAND_LINE, { ...own, url })).rejects.toThrow("url: it is written in the log");
  }
  expect(await desk.events("timestamping.set")).toEqual([]);
});

test("an export's tokens verify against their own authority and no other", async () => {
  const { desk, tsa, signer, turnOn, pass } = await twoSealedDays();
  await turnOn();
  await pass();
  const checkpoint = await checkpointNow(desk.store, signer, desk.clock);
  const verify = (pem: string) => verifyExport(exportLines(desk.db, checkpoint, null), { trustedAuthorities: [pem] });
  expect(await verify(tsa.certificates)).toMatchObject({ verified: true });
  expect(await verify(presetAuthority().certificates)).toMatchObject({ break: { kind: "timestamp_invalid" } });
});
