// @module-tag slow
import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { countHolds, listHolds } from "./holds";

test("accounts take turns in the queue, whose pages hold every hold once and whose totals are whole", async () => {
  const desk = await openTestDesk({ mandate: { approvalNotional: "100" } });
  const mandate = (await desk.gate.load(ACCOUNT)).mandate.rules;
  await openAccount(desk, COMMAND_LINE, { venue: "paper", id: "quiet", cash: "1000", mandate });
  const hold = async (account: string, count: number) => {
    const snapshotId = (await takeSnapshot(desk.gate, OPERATOR, { account })).id;
    const ids = [];
    for (let n = 0; n < count; n++) {
      const proposal = proposalSchema.parse({ account, snapshotId, requestId: `r${n}`, action: buy(2) });
      ids.push((await propose(desk.gate, OPERATOR, proposal)).id);
    }
    return ids;
  };
  const [busy, quiet] = [await hold(ACCOUNT, 30), await hold("quiet", 2)];
  const list = (params: object, actor = OPERATOR) => listHolds(desk.db, actor, params);

  const [first, last] = [await list({}), await list({ page: 99 })];
  expect([...first.holds, ...last.holds].map(({ id }) => id)).toEqual([busy[0], quiet[0], busy[1], quiet[1], ...busy.slice(2)]);
  expect([first.holds.length, last.page, last.total, await countHolds(desk.db, OPERATOR, {})]).toEqual([25, 2, 32, 32]);
  expect(await list({ account: "quiet" })).toMatchObject({
    holds: quiet.map((id) => ({ id })),
    total: 2,
    accounts: [
      { account: ACCOUNT, count: 30 },
      { account: "quiet", count: 2 },
    ],
  });
  const limited = { ...OPERATOR, accounts: ["quiet"] };
  expect(await list({ keep: busy }, limited)).toMatchObject({ total: 2, kept: [], accounts: [{ account: "quiet" }] });
  await expect(list({ account: ACCOUNT }, limited)).rejects.toMatchObject({ code: "forbidden" });
}, 30_000);
