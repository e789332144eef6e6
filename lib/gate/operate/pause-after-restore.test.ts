import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { haltOf } from "@/lib/core/state/stops-on-entries";
import { ACCOUNT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { GROUP, saveGroup } from "@/testing/support/group-desk";
import { syncAll } from "../reconcile/sync";
import { halt, resume } from "./halt";
import { pauseAfterRestore } from "./pause-after-restore";

const LIMIT = { maxDailyLoss: 100 };

async function openHolder({ mandate = {}, limits = {} } = {}) {
  const desk = await openTestDesk({ positions: { ACME: "10" }, mandate: { onLoss: "close", ...mandate } });
  await saveGroup(desk, [ACCOUNT], limits);
  return {
    ...desk,
    quote: (price) => desk.paper.setQuotes([{ symbol: "ACME", bid: price, ask: price }]),
    async heldAfter(seconds) {
      desk.clock.advanceMs(seconds * 1000);
      await syncAll(desk.gate);
      await desk.gate.idle();
      return (await desk.paper.ledger(ACCOUNT)).positions;
    },
  };
}

test.each([{ account: ACCOUNT }, { group: GROUP }])(
  "a restored flatten of %o is a full halt, and sells nothing",
  async (scope) => {
    const desk = await openHolder();
    await desk.paper.control(ACCOUNT, { submit: "refuse" });
    await halt(desk.gate, OPERATOR, { ...scope, level: "flatten" });
    await desk.gate.idle();
    await pauseAfterRestore(desk.store, COMMAND_LINE, desk.gate.now());
    expect(haltOf(await desk.gate.load(ACCOUNT)).level).toBe("full");
    expect(await desk.heldAfter(60)).toEqual({ ACME: "10" });

    await halt(desk.gate, OPERATOR, { ...scope, level: "flatten" });
    expect(await desk.heldAfter(0)).toEqual({});
  },
);

test.each([{ mandate: LIMIT }, { limits: LIMIT }])("a restore ends the closing for %o", async (terms) => {
  const desk = await openHolder(terms);
  await desk.paper.control(ACCOUNT, { submit: "refuse" });
  await desk.quote("80");
  await desk.heldAfter(0);
  await pauseAfterRestore(desk.store, COMMAND_LINE, desk.gate.now());
  expect(await desk.heldAfter(60)).toEqual({ ACME: "10" });
});

test.each([{ mandate: LIMIT }, { limits: LIMIT }])("a loss since the backup closes nothing for %o", async (terms) => {
  const desk = await openHolder(terms);
  await pauseAfterRestore(desk.store, COMMAND_LINE, desk.gate.now());
  await desk.quote("80");
  expect(await desk.heldAfter(7 * 86_400)).toEqual({ ACME: "10" });

  await resume(desk.gate, OPERATOR, { account: ACCOUNT });
  await desk.quote("60");
  expect(await desk.heldAfter(86_400)).toEqual({});
});

test.each([{ mandate: LIMIT }, { limits: LIMIT }])("nor does it for %o if the resume is the first to read it", async (terms) => {
  const desk = await openHolder(terms);
  await pauseAfterRestore(desk.store, COMMAND_LINE, desk.gate.now());
  await desk.quote("80");
  desk.clock.advanceMs(7 * 86_400_000);
  await resume(desk.gate, OPERATOR, { account: ACCOUNT });
  expect(await desk.heldAfter(1)).toEqual({ ACME: "10" });
});
