// @module-tag slow
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { ENTRY, openProxy } from "@/testing/doors/open-proxy";
import { fakeMcpCommand } from "@/testing/fakes/alpaca/fake-mcp-command";
import { temporaryPath } from "@/testing/support/database";

test("a chatty agent is told how long to wait, and can still close by asset id", async () => {
  const { fake, call, look } = await openProxy();
  await look();
  await call("place_stock_order", ENTRY);
  const { asset_id } = (await call("get_all_positions")).data.result[0];
  await call("brake_status", {}, 61_000);

  const before = fake.requests().length;
  const answers = [];
  for (let count = 0; count < 210; count++) answers.push(await call("get_clock", {}, 0));
  expect(fake.requests().length - before).toBe(60);
  expect(answers[60].error).toEqual({ code: "rate_limited", message: expect.stringContaining("Call again in 60 s") });
  expect((await call("get_stock_latest_quote", { symbols: "ACME" }, 0)).data.quotes).toHaveProperty("ACME");

  expect(await call("close_position", { symbol_or_asset_id: asset_id }, 0)).toMatchObject({ order_placed: true });
  expect([fake.positions(), fake.openOrders()]).toEqual([{}, []]);
  expect((await call("get_clock", {}, 59_000)).error.message).toContain("in 1 s");
  expect((await call("get_clock", {}, 1000)).data).toHaveProperty("is_open");
  expect((await call("close_position", { symbol_or_asset_id: asset_id })).error.code).toBe("not_found");
});

test("a child that dies in a call fails that call, and the next call starts another", async () => {
  const pidFile = temporaryPath();
  const tellPid = `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));`;
  const { fake, call } = await openProxy(
    fakeMcpCommand().toSpliced(1, 0, "--import", `data:text/javascript,${encodeURIComponent(tellPid)}`),
  );
  const childPid = () => Number(readFileSync(pidFile, "utf8"));
  await call("get_clock");
  const first = childPid();

  fake.controls.fault({ route: "GET /v2/clock", fail: "timeout" });
  const before = fake.requests().length;
  const interrupted = call("get_clock");
  await vi.waitFor(() => expect(fake.requests()).toHaveLength(before + 1), 10_000);
  process.kill(first, "SIGKILL");
  expect((await interrupted).error).toEqual({ code: "state_unavailable", message: expect.stringContaining("did not answer") });

  expect((await call("get_account_info")).data.account_number).toBe(fake.accountId);
  expect(childPid()).not.toBe(first);
});
