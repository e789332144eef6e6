// @module-tag slow
import { expect, test } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { openAlpacaDesk } from "@/testing/support/alpaca-desk";
import { OPERATOR } from "@/testing/support/desk";
import { listActivity } from "./list-activity";
import { listClosedTrades, listFills } from "./records";

test("estimated fees, and the net that held them, give way to the real ones", async () => {
  const symbol = "BTC/USD";
  const desk = await openAlpacaDesk({ requireStop: false, symbols: [symbol] });
  const { feeTerms, freezePortfolio } = desk.fake.controls;
  const newest = async () => (await listFills(desk.db, OPERATOR, {})).items[0];
  async function catchUp(): Promise<void> {
    freezePortfolio(false);
    for (const seconds of [6, 40, 6]) await desk.pass(seconds);
  }
  await desk.pass();
  feeTerms({ takerBps: 10 });

  freezePortfolio(true);
  await desk.propose("buy", { type: "order", symbol, side: "buy", qty: "0.9" });
  expect(await newest()).toMatchObject({ fee: "0", feeInAsset: "0.00225", feeEstimated: true });
  await catchUp();
  expect(await newest()).toMatchObject({ fee: "0", feeInAsset: "0.0009", feeEstimated: false });

  freezePortfolio(true);
  await desk.propose("close", { type: "close", symbol });
  expect((await listActivity(desk.db, OPERATOR, { kind: "fill" })).items[0].summary).toContain(
    "−157.39 USD, with an estimated fee",
  );
  await catchUp();
  expect(await newest()).toMatchObject({ fee: "44.96", net: "-89.96", feeEstimated: false });
  expect((await listClosedTrades(desk.db, OPERATOR, {})).items).toMatchObject([{ net: "-89.96", feeEstimated: false }]);
  expect(await checkDatabase(desk.db)).toMatchObject({ problems: [] });
});
