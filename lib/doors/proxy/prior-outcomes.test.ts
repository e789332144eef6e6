// @module-tag slow
import { expect, test } from "vitest";
import { rememberTrade } from "@/lib/features/memory/outcomes/remember-trade";
import { ENTRY, openProxy } from "@/testing/doors/open-proxy";
import { ACCOUNT, AGENT } from "@/testing/support/desk";

test("an allowed order's reply names the past loss, with its reflection cut short", async () => {
  const { desk, call, look } = await openProxy();
  await look();
  expect(await call("evaluate_order", ENTRY)).toMatchObject({ decision: "ALLOW", prior_outcomes: [] });

  const trade = { symbol: "ACME", direction: "long", net: "-40", reflection: "📉".repeat(600) };
  await rememberTrade(desk.gate, AGENT, { account: ACCOUNT, trade });
  expect(await call("place_stock_order", ENTRY)).toMatchObject({
    order_placed: true,
    prior_outcomes: [{ net: "-40", reflection: `${"📉".repeat(500)}…` }],
  });
});
