import { expect, test, vi } from "vitest";
import { mandateSchema } from "@/lib/core/rules";
import { ACCOUNT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { openAccount, storeAccount } from "./open-account";

test.each(["new", "a/b"])("no account is opened as %s, at the gate or at the paper venue", async (id) => {
  const desk = await openTestDesk();
  const { gate, paper } = desk;
  const mandate = mandateSchema.parse({ symbols: ["ACME"] });
  const config = { ...(await gate.load(ACCOUNT)).config, id };
  const openBooks = vi.spyOn(paper, "openAccount");
  await expect(openAccount(desk, OPERATOR, { venue: "paper", id, cash: "1", mandate })).rejects.toMatchObject({
    code: "invalid_input",
  });
  await expect(storeAccount(gate, OPERATOR, { config, mandate })).rejects.toMatchObject({ code: "invalid_input" });
  expect(openBooks).not.toHaveBeenCalled();
  expect(await gate.store.accountIds()).toEqual([ACCOUNT]);
});
