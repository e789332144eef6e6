// @module-tag slow
import { expect, test, vi } from "vitest";
import { createClient } from "@/clients/typescript";
import { eventsOfDecision, readEvents, readHead } from "@/db/log";
import { readConfig } from "@/lib/doors/runtime/config";
import { connectHttp, serveHere } from "@/testing/doors/mcp-client";
import { ENTRY, openProxy } from "@/testing/doors/open-proxy";
import { openScratch } from "@/testing/doors/scratch";
import { openForTest } from "@/testing/support/database";
import { withReceipt } from "./receipt";

vi.setConfig({ testTimeout: 90_000 });

async function expectCovered(db, { id, receipt }) {
  const judged = (await eventsOfDecision(db, id)).find(({ type }) => type === "decision.judged");
  expect(receipt.seq).toBeGreaterThanOrEqual(judged.seq);
  expect(await readEvents(db, receipt.seq - 1, 1)).toMatchObject([receipt]);
}

test("over HTTP and MCP, a reply's receipt is an event of the log that covers the verdict", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  const key = await scratch.addKey("agent", "A");
  const { origin } = await serveHere(scratch.env);
  const db = await openForTest(readConfig(scratch.env).databaseLocation);
  const client = createClient({ url: origin, key, account: "A" });
  const { call } = await connectHttp(`${origin}/mcp`, key);
  const proposal = { snapshotId: (await client.snapshot()).id, action: { type: "order", symbol: "X", side: "buy", qty: 1 } };

  await expectCovered(db, await client.propose(proposal));
  await expectCovered(db, await call("propose", { ...proposal, requestId: "over-mcp" }));
});

test("the proxy gives one with a reading, a refusal and an order", async () => {
  const { desk, client, call, look } = await openProxy();
  const head = async () => readHead(desk.db).then(({ seq, hash }) => ({ seq, hash }));

  const reading = await client.callTool({ name: "get_account_info", arguments: {} });
  expect(reading._meta?.["countersign/receipt"]).toEqual(await head());
  expect((await call("get_something_new")).receipt).toEqual(await head());
  await look();
  await expectCovered(desk.db, await call("place_stock_order", { ...ENTRY, client_order_id: "r1" }));
});

test("a reply still goes out when the log cannot be read", async () => {
  const unreadable = { get: () => Promise.reject(new Error("The disk is gone.")) };
  expect(await withReceipt(unreadable, { verdict: "allowed" })).toEqual({ verdict: "allowed" });
});
