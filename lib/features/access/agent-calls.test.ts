import { expect, onTestFinished, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { virtualClock } from "@/lib/core/time";
import { readConfig } from "@/lib/doors/runtime/config";
import { openDesk } from "@/lib/features/desk";
import { deliverClaims } from "@/lib/features/memory/items/deliver-claims";
import { evaluate } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { openScratch } from "@/testing/doors/scratch";
import { listAgentCalls } from "./agent-calls";

const agent = { name: "bot", role: "agent", accounts: ["A", "B"] };

test("an account's calls are its agents', one row each, and never a person's or another account's", async () => {
  const scratch = openScratch();
  await scratch.addAccount("A", 1000);
  await scratch.addAccount("B", 1000);
  const location = readConfig(scratch.env).databaseLocation;
  const { db, gate, close } = await openDesk({ location, clock: virtualClock(Date.now()), publicUrl: () => "" });
  onTestFinished(close);
  await takeSnapshot(gate, COMMAND_LINE, { account: "A" });
  await takeSnapshot(gate, { ...COMMAND_LINE, name: "admin@example.com" }, { account: "A" });
  await takeSnapshot(gate, agent, { account: "B" });
  expect(await listAgentCalls(db, COMMAND_LINE, { account: "A" })).toEqual([]);

  const seen = { account: "A", snapshotId: (await takeSnapshot(gate, agent, { account: "A" })).id };
  await deliverClaims(gate, agent, {
    ...seen,
    parentRequest: "r",
    items: [{ id: "c", basis: "market", source: "s", text: "Up." }],
  });
  const { id } = await evaluate(gate, agent, { ...seen, requestId: "r", action: { type: "no_trade" } });

  expect(await listAgentCalls(db, COMMAND_LINE, { account: "A" })).toMatchObject([
    { call: "evaluate", agent: "bot", decisionId: id, verdict: "no_trade" },
    { call: "claims" },
    { call: "snapshot", decisionId: null },
  ]);
  await expect(listAgentCalls(db, { ...agent, accounts: ["B"] }, { account: "A" })).rejects.toMatchObject({ code: "forbidden" });
});
