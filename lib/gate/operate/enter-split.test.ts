import { expect, test } from "vitest";
import { ACCOUNT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { acceptVenueFigures } from "./accept";
import { enterSplit } from "./enter-split";

const SPLIT = { account: ACCOUNT, symbol: "ACME", ratio: "2" };

test.each(["before", "after"])("a split entered %s the venue's quantity is adopted halves the cost, once", async (when) => {
  const desk = await openTestDesk({ positions: { ACME: 10 } });
  await desk.paper.adjust(ACCOUNT, { positions: { ACME: "20" } });
  await desk.paper.setQuote({ symbol: "ACME", bid: "50", ask: "50" });
  if (when === "after") expect(await acceptVenueFigures(desk.gate, OPERATOR, ACCOUNT)).toEqual({ adopted: ["ACME"] });

  await enterSplit(desk.gate, OPERATOR, SPLIT);
  await expect(enterSplit(desk.gate, OPERATOR, SPLIT)).rejects.toMatchObject({ code: "already_exists" });
  expect(await desk.snapshot()).toMatchObject({
    status: "ready",
    context: expect.stringContaining("ACME: 20 at an average cost of 50"),
  });
});

test("a split of a symbol that is not held is refused", async () => {
  const desk = await openTestDesk();
  await expect(enterSplit(desk.gate, OPERATOR, SPLIT)).rejects.toThrow("symbol: the account holds no ACME.");
});
