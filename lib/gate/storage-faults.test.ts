// @module-tag slow
import { expect, onTestFinished, test } from "vitest";
import { checkDatabase } from "@/db/checks/doctor";
import { COMMAND_LINE } from "@/lib/core/actor";
import { sha256 } from "@/lib/core/hash";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import { lockElsewhere, temporaryPath } from "@/testing/support/database";
import { openAccount } from "./accounts/open-account";
import { propose } from "./decide/propose";
import { takeSnapshot } from "./decide/take-snapshot";

/** Does not compress into the room that is left in a page. */
const LONG_PROMPT = Array.from({ length: 3000 }, (_, index) => sha256(String(index))).join("");

async function fillDisk(db) {
  await db.all("PRAGMA max_page_count = 1");
  return () => db.all("PRAGMA max_page_count = 1000000");
}

test.each([
  ["locked by another program", (db) => lockElsewhere(db.location)],
  ["on a full disk", fillDisk],
])("with the database %s a proposal reaches no venue, and its retry is placed once", async (_, breakStorage) => {
  const clock = virtualClock(Date.UTC(2026, 0, 5, 15));
  const desk = await openDesk({ location: temporaryPath(), clock, publicUrl: () => "http://127.0.0.1:4400" });
  onTestFinished(() => desk.close());
  const { db, gate, paper } = desk;
  await paper.setQuote({ symbol: "ACME", bid: "100", ask: "100" });
  await openAccount(desk, COMMAND_LINE, {
    venue: "paper",
    id: "main",
    cash: "10000",
    mandate: mandateSchema.parse({ symbols: ["ACME"] }),
  });
  const snapshot = await takeSnapshot(gate, COMMAND_LINE, { account: "main" });
  // The paper venue keeps its books in the same database, so its ledger alone would not show an attempt.
  const submitted = [];
  const venueFor = paper.venueFor;
  paper.venueFor = (id) => ({
    ...venueFor(id),
    submit(order, signal) {
      submitted.push(order);
      return venueFor(id).submit(order, signal);
    },
  });
  const proposal = proposalSchema.parse({
    account: "main",
    snapshotId: snapshot.id,
    requestId: "buy-1",
    action: { type: "order", symbol: "ACME", side: "buy", qty: "10" },
    model: { name: "model-1", prompt: LONG_PROMPT },
  });

  const mendStorage = await breakStorage(db);
  await expect(propose(gate, COMMAND_LINE, proposal)).rejects.toMatchObject({ code: "storage_unavailable" });
  await mendStorage();
  await gate.idle();
  expect(submitted).toEqual([]);
  expect(await db.all("SELECT id FROM decisions")).toEqual([]);

  await propose(gate, COMMAND_LINE, proposal);
  await gate.idle();
  expect(submitted).toHaveLength(1);
  expect(await paper.ledger("main")).toMatchObject({ orders: 1, cash: "9000", positions: { ACME: "10" } });
  expect(await checkDatabase(db)).toMatchObject({ ok: true, problems: [] });
});
