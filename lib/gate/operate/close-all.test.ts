import { expect, test } from "vitest";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { AGENT, ACCOUNT as account, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { cancelAllOrders, closeAllPositions } from "./close-all";
import { halt } from "./halt";

/** Holds ACME and BOLT, with one more entry resting below the market. */
async function busyDesk() {
  const desk = await openTestDesk();
  await desk.propose(buy(5));
  await desk.propose(buy(3, "BOLT"));
  await desk.propose({ ...buy(2), limitPrice: "99" }, { requestId: "resting" });
  async function standing() {
    const { ledger, orders } = await desk.gate.load(account);
    return { held: Object.keys(ledger.positions).sort(), open: Object.values(orders).map(({ requestId }) => requestId) };
  }
  return { desk, standing };
}

test("closing all works during a halt, makes a decision for each position and leaves entries alone", async () => {
  const { desk, standing } = await busyDesk();
  await halt(desk.gate, OPERATOR, { account, level: "pause" });

  expect(await closeAllPositions(desk.gate, AGENT, { account, rationale: "End of day." })).toMatchObject({
    complete: true,
    outcomes: ["ACME", "BOLT"].map((symbol) => ({ action: { type: "close", symbol }, order: { status: "filled" } })),
  });
  expect(await standing()).toEqual({ held: [], open: ["resting"] });
  expect(await closeAllPositions(desk.gate, AGENT, { account })).toEqual({ outcomes: [], complete: true });
});

test("with cancelEntries, the entries are cancelled before the first close", async () => {
  const { desk, standing } = await busyDesk();

  const { outcomes } = await closeAllPositions(desk.gate, AGENT, { account, cancelEntries: true });

  expect(outcomes.map(({ action }) => action.type)).toEqual(["cancel", "close", "close"]);
  expect(await standing()).toEqual({ held: [], open: [] });
});

test("cancelling all ends the open orders and keeps the positions", async () => {
  const { desk, standing } = await busyDesk();

  const { outcomes } = await cancelAllOrders(desk.gate, AGENT, { account });

  expect(outcomes).toMatchObject([{ action: { type: "cancel", requestId: "resting" }, verdict: "allowed" }]);
  expect(await standing()).toEqual({ held: ["ACME", "BOLT"], open: [] });
});

test("a position that only the venue's view shows is closed too", async () => {
  const desk = await openTestDesk();
  await desk.propose(buy(5));
  await desk.paper.fill(account, { symbol: "ACME", side: "sell", qty: "5", price: "100" });
  await desk.paper.adjust(account, { positions: { ACME: "5" } });

  const { outcomes } = await closeAllPositions(desk.gate, AGENT, { account });

  expect(outcomes).toMatchObject([{ action: { type: "close", symbol: "ACME" }, order: { qty: "5", status: "filled" } }]);
});

test("a position that came back after a close is closed again, and not answered from the record", async () => {
  const desk = await openTestDesk();
  await desk.propose(buy(5));
  await closeAllPositions(desk.gate, AGENT, { account });
  await desk.paper.adjust(account, { positions: { ACME: "2" } });

  const { outcomes } = await closeAllPositions(desk.gate, AGENT, { account });

  expect(outcomes).toMatchObject([{ replayed: false, order: { qty: "2", status: "filled" } }]);
});

test("a close that cannot be stored is reported, and the next one is still made", async () => {
  const { desk, standing } = await busyDesk();
  const transact: typeof desk.gate.transact = (id, compute) =>
    desk.gate.transact(id, async (draft) => {
      const result = await compute(draft);
      if (JSON.stringify(draft.events).includes('{"type":"close","symbol":"ACME"}'))
        throw refusal("storage_unavailable", "Busy.");
      return result;
    });

  const { outcomes } = await closeAllPositions({ ...desk.gate, transact }, AGENT, { account });

  expect(outcomes).toMatchObject([
    { action: { symbol: "ACME" }, error: { code: "storage_unavailable" } },
    { verdict: "allowed" },
  ]);
  expect((await standing()).held).toEqual(["ACME"]);
});

test("when the venue cannot be read, an empty list is not called complete", async () => {
  const desk = await openTestDesk();
  desk.intercept(() => ({ read: () => Promise.reject(new Error("The venue is down.")) }));

  expect(await closeAllPositions(desk.gate, AGENT, { account })).toEqual({ outcomes: [], complete: false });
});

test.each<Actor>([
  { name: "analyst-1", role: "analyst", accounts: null },
  { name: "agent-2", role: "agent", accounts: ["other"] },
])("$name may neither close nor cancel all", async (actor) => {
  const { desk, standing } = await busyDesk();

  await expect(closeAllPositions(desk.gate, actor, { account })).rejects.toMatchObject({ code: "forbidden" });
  await expect(cancelAllOrders(desk.gate, actor, { account })).rejects.toMatchObject({ code: "forbidden" });
  expect(await standing()).toEqual({ held: ["ACME", "BOLT"], open: ["resting"] });
});
