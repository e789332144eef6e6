// @module-tag slow
import type { RequestListener } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { notePass } from "@/db/background";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { openScratch } from "@/testing/doors/scratch";
import { listenOnLoopback } from "@/testing/fakes/fake-server";
import { startBackgroundWork } from "./background-work";
import { heartbeatPass } from "./heartbeat";

async function setUp(answer: RequestListener = (_request, response) => response.end()) {
  const calls: string[] = [];
  const monitor = await listenOnLoopback((request, response) => {
    calls.push(`${request.method} ${request.url}`);
    answer(request, response);
  });
  const url = `${monitor.url}/secret-path`;
  const scratch = openScratch();
  await scratch.addAccount("A", 100);
  const runtime = await openRuntime(
    readConfig({ ...scratch.env, COUNTERSIGN_LOG_LEVEL: "silent", COUNTERSIGN_HEARTBEAT_URL: url }),
  );
  onTestFinished(() => monitor.close().then(runtime.close));
  const warned = vi.spyOn(runtime.log, "warn");
  return { runtime, calls, beat: heartbeatPass(runtime, url), warnings: () => warned.mock.calls.flat() };
}

test("it beats only while a recent pass has reached every account and the database takes a write", async () => {
  const { runtime, calls, beat, warnings } = await setUp();
  const { db, gate } = runtime.desk;
  await notePass(db, gate.now(), { isWhole: true });
  await beat();
  expect(calls).toEqual(["GET /secret-path"]);

  vi.spyOn(db, "commit").mockRejectedValueOnce(new Error("The disk is full."));
  await beat();
  vi.spyOn(runtime.clock, "nowMs").mockReturnValue(Date.now() + 61_000);
  await beat();
  await beat();
  expect(calls).toHaveLength(1);
  expect(warnings()).toEqual([expect.stringContaining("cannot be written"), expect.stringContaining("no background pass")]);

  await notePass(db, gate.now(), { isWhole: true });
  await beat();
  expect(calls).toHaveLength(2);
});

test("a pass in which an account fails earns no beat", async () => {
  const { runtime, calls, warnings } = await setUp();
  vi.spyOn(runtime.desk.gate, "venues").mockRejectedValue(new Error("It cannot be opened."));
  const work = await startBackgroundWork(runtime, { standIn: false });
  await expect.poll(warnings).toEqual([expect.stringContaining("no background pass")]);
  await work.stop();
  expect(calls).toEqual([]);
});

test("a redirect is not followed, and the log does not hold the address", async () => {
  const { runtime, calls, beat, warnings } = await setUp((_request, response) =>
    response.writeHead(302, { location: "/b" }).end(),
  );
  await notePass(runtime.desk.db, runtime.desk.gate.now(), { isWhole: true });
  await beat();
  expect([calls.length, warnings()]).toEqual([1, ["The heartbeat was not delivered: HTTP 302: redirects are not followed"]]);
});

test("a monitor that never answers delays neither the start, the passes nor the stop", async () => {
  const { runtime, calls } = await setUp(() => {});
  const [startedMs, passes] = [performance.now(), vi.spyOn(runtime.desk.store, "accountIds")];
  const work = await startBackgroundWork(runtime, { standIn: false, syncPauseMs: 10 });
  await expect.poll(() => calls.length === 1 && passes.mock.calls.length > 3, { timeout: 4000 }).toBe(true);
  await work.stop();
  expect(performance.now() - startedMs).toBeLessThan(4900);
});

test.each([
  [{ COUNTERSIGN_HEARTBEAT_URL: "ftp://127.0.0.1/secret-path" }, "expected an address"],
  [{ COUNTERSIGN_HEARTBEAT_URL: "http://me:secret-path@127.0.0.1/" }, "user name or password"],
  [{ COUNTERSIGN_HEARTBEAT_SECONDS: "10" }, "give an address"],
])("%o is refused without being repeated", (env, reason) => {
  expect(() => readConfig(env)).toThrow(new RegExp(`^(?!.*secret-path)COUNTERSIGN_HEARTBEAT_URL: .*${reason}`));
});
