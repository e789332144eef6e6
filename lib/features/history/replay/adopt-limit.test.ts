import { expect, test } from "vitest";
import { ACCOUNT, AGENT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { adoptLimit } from "./adopt-limit";

const ADOPTION = { account: ACCOUNT, limit: { losses: 2, multiple: "1.5" }, from: "binance", expectedVersion: 1 };

test("adds the limit, keeps the others, and says where it came from", async () => {
  const desk = await openTestDesk({ mandate: { maxOrderNotional: "700" } });
  const before = (await desk.gate.load(ACCOUNT)).mandate.rules;
  expect(await adoptLimit(desk.gate, OPERATOR, ADOPTION)).toMatchObject({ version: 2 });
  expect((await desk.gate.load(ACCOUNT)).mandate.rules).toEqual({ ...before, maxSizeAfterLosses: ADOPTION.limit });
  expect(await desk.db.get("SELECT author, note FROM mandates WHERE version = 2")).toEqual({
    author: OPERATOR.name,
    note: "Adopted from the loss report of binance",
  });
});

test("refuses an agent, an operator of other accounts, and a page that showed an older mandate", async () => {
  const { gate } = await openTestDesk();
  await expect(adoptLimit(gate, AGENT, ADOPTION)).rejects.toMatchObject({ code: "forbidden" });
  await expect(adoptLimit(gate, { ...OPERATOR, accounts: ["other"] }, ADOPTION)).rejects.toMatchObject({ code: "forbidden" });
  await adoptLimit(gate, OPERATOR, ADOPTION);
  await expect(adoptLimit(gate, OPERATOR, ADOPTION)).rejects.toMatchObject({ code: "request_conflict" });
});
