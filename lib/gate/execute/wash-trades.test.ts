// @module-tag slow
import { describe, expect, test } from "vitest";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";

const CLOSE = { type: "close", symbol: "ACME" };
const order = (terms) => ({ type: "order", symbol: "ACME", ...terms });
const writes = ({ fake }) => fake.requests().filter(({ method }) => method !== "GET");
const refusals = (desk) => writes(desk).filter(({ status }) => status === 403);

describe.each([
  { name: "long", side: "buy", exit: "sell", stopLoss: 95, rests: 98, tighter: 97, three: "3" },
  { name: "short", side: "sell", exit: "buy", stopLoss: 105, rests: 102, tighter: 103, three: "-3" },
])("a $name position", ({ side, exit, stopLoss, rests, tighter, three }) => {
  const RESTING = {
    "our entry": (desk) => desk.propose("more", order({ side, qty: 2, limitPrice: rests })),
    "our entry with a stop": (desk) => desk.propose("more", order({ side, qty: 2, limitPrice: rests, stopLoss })),
    "someone else's entry": ({ fake }) =>
      fake.controls.outsideOrder({ symbol: "ACME", side, qty: "2", type: "limit", limit_price: rests, time_in_force: "gtc" }),
  };

  async function holdingFive(legs = { stopLoss }) {
    const desk = await openAlpacaDesk({ allowShort: true, requireStop: false });
    await desk.propose("entry", order({ side, qty: 5, ...legs }));
    return desk;
  }

  test.each(Object.keys(RESTING))("is closed while %s rests, which is cancelled before the stop", async (kind) => {
    const desk = await holdingFive();
    await RESTING[kind](desk);
    const resting = desk.fake.openOrders().find(({ type }) => type === "limit");
    const before = writes(desk).length;

    expect((await desk.propose("out", CLOSE)).order.status).toBe("filled");
    expect(writes(desk)[before].path).toBe(`/v2/orders/${resting.id}`);
    expect([desk.fake.positions(), desk.standing(), refusals(desk), await desk.breaks()]).toEqual([{}, [], [], []]);
  });

  test("keeps its stop for as long as the opposite order is not gone", async () => {
    const desk = await holdingFive();
    await RESTING["our entry"](desk);
    desk.fake.controls.cancels("manual");
    desk.fake.controls.rateLimit(1000);
    await desk.propose("out", CLOSE);
    expect(desk.fake.openOrders().map(({ type, status }) => `${type} ${status}`)).toEqual(["stop new", "limit pending_cancel"]);

    const entry = await desk.propose("again", order({ side, qty: 1, limitPrice: rests, stopLoss }));
    expect(entry).toMatchObject({ verdict: "abstained", codes: ["exit_under_way"], order: null });
    desk.fake.controls.cancels("auto");
    await desk.pass();
    expect([desk.fake.positions(), desk.standing()]).toEqual([{}, []]);
  });

  test("is reduced by a limit order, and the entry that would block its stop goes first", async () => {
    const desk = await holdingFive();
    await RESTING["our entry"](desk);
    await desk.propose("part", order({ side: exit, qty: 2, limitPrice: 100 }));
    expect([desk.fake.positions(), desk.standing(), refusals(desk)]).toEqual([{ ACME: three }, [`stop 3 at ${stopLoss}`], []]);
  });

  test("without a stop keeps an entry whose limit does not cross its exit's", async () => {
    const desk = await holdingFive({});
    await RESTING["our entry"](desk);
    await desk.propose("part", order({ side: exit, qty: 2, limitPrice: 100 }));
    expect([desk.fake.positions(), desk.standing()]).toEqual([{ ACME: three }, [`limit 2 at ${rests}`]]);
  });

  test.each(["our entry", "someone else's entry"])("gets a first stop although %s rests", async (kind) => {
    const desk = await holdingFive({});
    await RESTING[kind](desk);
    await desk.propose("stop", { type: "set_stop", symbol: "ACME", stopLoss });
    expect(desk.standing()).toEqual([`stop 5 at ${stopLoss}`]);
  });

  test("has its stop moved without losing a resting entry", async () => {
    const desk = await holdingFive();
    await RESTING["our entry"](desk);
    await desk.propose("stop", { type: "set_stop", symbol: "ACME", stopLoss: tighter });
    expect(desk.standing()).toEqual([`limit 2 at ${rests}`, `stop 5 at ${tighter}`]);
  });

  test("whose stop stands alone can be added to only with a stop attached", async () => {
    const desk = await holdingFive({});
    await desk.propose("stop", { type: "set_stop", symbol: "ACME", stopLoss });
    const bare = await desk.propose("bare", order({ side, qty: 1 }));
    expect([bare.order.status, bare.summary]).toEqual(["refused", expect.stringContaining("The venue refused it")]);
    expect((await desk.propose("more", order({ side, qty: 1, stopLoss }))).order.status).toBe("filled");
    expect(desk.standing()).toEqual([`stop 1 at ${stopLoss}`, `stop 5 at ${stopLoss}`]);
  });
});
