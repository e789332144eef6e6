import { expect, test, vi } from "vitest";
import { readHead } from "@/db/log";
import { COMMAND_LINE } from "@/lib/core/actor";
import { inventedHistory } from "@/lib/features/demo/invented-history";
import { importHistory } from "@/lib/features/history/import/import-history";
import { listTrades } from "@/lib/features/history/trades/trade-store";
import { openTestDesk } from "@/testing/support/desk";
import { cachedFold } from "./cached-fold";

const idsIn = async (db, scope) => (await listTrades(db, scope)).map(({ id }) => id);

test("a kept fold sees exactly the trades of each cutoff, and folds again only when they may differ", async () => {
  const { db, gate, clock } = await openTestDesk();
  const fold = vi.fn(idsIn);
  const kept = cachedFold(fold);
  const account = "trader";
  expect(await kept(db, { account })).toEqual([]);
  await importHistory(gate, COMMAND_LINE, { account, history: inventedHistory(clock.nowMs()) });
  const { seq } = await readHead(db);
  const trades = await listTrades(db, { account });
  expect(await kept(db, { account })).toHaveLength(trades.length);
  for (const { closedAt: to, symbol } of trades.slice(0, 20).reverse()) {
    for (const rest of [{}, { symbol }, { knownBySeq: seq - 1 }, { account: "other" }]) {
      const scope = { account, to, ...rest };
      expect(await kept(db, scope)).toEqual(await idsIn(db, scope));
    }
  }
  fold.mockClear();
  await kept(db, { account, knownBySeq: seq, to: "2100-01-01T00:00:00.000Z" });
  await kept(db, { account, knownBySeq: seq + 5, to: "2101-01-01T00:00:00.000Z" });
  expect(fold).toHaveBeenCalledTimes(1);
});
