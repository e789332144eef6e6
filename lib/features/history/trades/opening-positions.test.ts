import { expect, test } from "vitest";
import { activitiesFile, alpacaFill } from "@/testing/support/history-files";
import { readHistory } from "../import/read-history";
import { openingPositions } from "./opening-positions";

test.each([
  ["buy 10, sell 10", {}],
  ["sell_short 10, buy 10", {}],
  ["sell 10", { ACME: "10" }],
  ["buy 4, sell 10, buy 20, sell 5", { ACME: "6" }],
  ["buy 10, sell_short 3", { ACME: "-10" }],
  ["sell 10, sell_short 5, buy 5", { ACME: "10" }],
  ["sell_short 5, buy 5, sell 7", {}],
])("before %s, the account held %j", async (trades, expected) => {
  const activities = trades.split(", ").map((trade, index) => {
    const [side, qty] = trade.split(" ");
    return alpacaFill(String(index), `15:00:0${index}`, { side, qty });
  });
  expect(openingPositions((await readHistory(activitiesFile(activities), "h.json")).fills)).toEqual(expected);
});

test("a position that the venue states before a symbol's first fill is taken as it is", async () => {
  const { fills } = await readHistory(activitiesFile([alpacaFill("a", "15:00:00"), alpacaFill("b", "15:00:01")]), "h.json");
  expect(openingPositions(fills.map((fill, index) => ({ ...fill, startPosition: ["-4", "6"][index] })))).toEqual({ ACME: "-4" });
});
