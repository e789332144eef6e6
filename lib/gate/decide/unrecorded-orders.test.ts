import { expect, test } from "vitest";
import { decisionIdFor } from "@/lib/core/decision-id";
import { clientOrderIdOf } from "@/lib/core/order";
import { ACCOUNT, AGENT, buy, openTestDesk } from "@/testing/support/desk";
import { requestForTerms } from "./request-for-terms";

test("a request that the venue filled and the log lacks is refused, and its terms get a new id", async () => {
  const desk = await openTestDesk();
  const idForTerms = async () => requestForTerms(desk.gate, await desk.gate.load(ACCOUNT), AGENT.name, buy("5"));
  const requestId = await idForTerms();
  const clientOrderId = clientOrderIdOf(decisionIdFor(ACCOUNT, requestId));
  const order = { clientOrderId, symbol: "ACME", side: "buy", qty: "5", reduceOnly: false };
  await desk.paper.venueFor(ACCOUNT).submit(order, new AbortController().signal);

  await expect(desk.propose(buy("5"), { requestId })).rejects.toMatchObject({ code: "request_conflict" });

  expect(await desk.propose(buy("5"), { requestId: await idForTerms() })).toMatchObject({
    settled: { positions: { ACME: "10" } },
  });
});
