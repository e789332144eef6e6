// @module-tag slow
import { dirname } from "node:path";
import { deflateRawSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readHead } from "@/db/log";
import { hashEvent, newEvent } from "@/lib/core/events/events";
import { DAY_MS } from "@/lib/core/time";
import { buy, openTestDesk } from "@/testing/support/desk";
import { insertEvent, rebuildLog, tamper } from "@/testing/support/edited-log";
import { checkpointNow, listDays } from "../signing/days";
import { memorySigner, openSigner } from "../signing/signing-key";
import { withLastSigned } from "../signing/with-last-signed";
import { verifyDatabase } from "./verify-database";
import { verifyDecision } from "./verify-decision";

/** Two days: a sealed one, and an open one that holds the decision under test. */
async function openRecord({ sign = true } = {}) {
  const desk = await openTestDesk({ mandate: { maxOrderNotional: "1000" } });
  const { db } = desk;
  const signer = memorySigner();
  await desk.propose(buy(1));
  await desk.gate.idle();
  desk.clock.advanceMs(DAY_MS);
  const { id } = await desk.propose(buy(50), { model: { name: "m", prompt: "Buy low." } });
  await desk.propose(buy(2));
  await desk.gate.idle();
  const checkpoint = sign ? await checkpointNow(desk.store, signer, desk.clock) : null;
  const [proposed, judged] = (await desk.events()).filter(({ body }) => body.decisionId === id);
  const trust = sign ? { trustedKeys: [signer.current().publicKey] } : {};
  const placeOf = ({ verified, firstBreakAt, break: found }) => (verified ? "verified" : [found.kind, firstBreakAt]);
  return {
    ...{ desk, db, id, proposed, judged, checkpoint, trust },
    whole: async (more) => placeOf(await verifyDatabase(db, { ...trust, ...more })),
    one: async (more) => placeOf(await verifyDecision(db, id, { ...trust, ...more })),
  };
}

const editing = (seq, fields) => (events) =>
  events.map((event) => (event.seq === seq ? { ...event, body: { ...event.body, ...fields } } : event));
const isSignature = ({ type }) => type === "day.sealed" || type === "signing_key.added";

test("an untouched record verifies, and says what it leaves unproved", async () => {
  const { desk, db, id, trust, checkpoint } = await openRecord();
  expect(await verifyDatabase(db, { ...trust, checkpoints: [checkpoint] })).toEqual({
    verified: true,
    checked: checkpoint.seq,
    firstBreakAt: null,
    break: null,
    notProved: [expect.stringContaining("when the record was written")],
  });
  expect((await verifyDecision(db, id, trust)).notProved).toEqual([expect.stringContaining("rest of the log")]);

  const later = await desk.propose(buy(3));
  await desk.gate.idle();
  for (const { verified, notProved } of [await verifyDatabase(db), await verifyDecision(db, later.id)]) {
    expect(verified).toBe(true);
    expect(notProved.join()).toMatch(/No trusted key.*No checkpoint signs .* yet/);
  }
  await expect(verifyDecision(db, "none")).rejects.toMatchObject({ code: "not_found" });
});

describe("both the whole check and the decision's own catch, at the right event", () => {
  test.each([
    [
      "a changed byte",
      "event_changed",
      1,
      (seq) => [`UPDATE events SET body = replace(body, '"1000"', '"9000"') WHERE seq = ${seq + 1}`],
    ],
    [
      "a body that is no text",
      "unreadable",
      1,
      (seq) => [`UPDATE events SET body = CAST(x'7bff' AS TEXT) WHERE seq = ${seq + 1}`],
    ],
    ["a removed proposal", "event_missing", 0, (seq) => [`DELETE FROM events WHERE seq = ${seq}`]],
    ["a removed verdict", "event_missing", 1, (seq) => [`DELETE FROM events WHERE seq = ${seq + 1}`]],
    [
      "two swapped events",
      "out_of_order",
      0,
      (seq) => [
        `UPDATE events SET seq = -seq WHERE seq IN (${seq}, ${seq + 1})`,
        `UPDATE events SET seq = ${2 * seq + 1} + seq WHERE seq < 0`,
      ],
    ],
    ["an edited view row", "view_changed", 0, (seq) => [`UPDATE decisions SET verdict = 'allowed' WHERE seq = ${seq}`]],
    ["a removed view row", "view_changed", 0, (seq) => [`DELETE FROM decisions WHERE seq = ${seq}`]],
  ])("%s", async (_name, kind, offset, changes) => {
    const { db, proposed, whole, one } = await openRecord();
    await tamper(db, ...changes(proposed.seq));
    expect(await whole()).toEqual([kind, proposed.seq + offset]);
    expect(await one()).toEqual([kind, proposed.seq + offset]);
  });

  test("an inserted event", async () => {
    const { db, judged, whole, one } = await openRecord();
    const forged = { ...judged, body: { ...judged.body, verdict: "allowed" } };
    await tamper(
      db,
      `UPDATE events SET seq = -seq WHERE seq >= ${judged.seq}`,
      "UPDATE events SET seq = 1 - seq WHERE seq < 0",
      insertEvent({ ...forged, hash: hashEvent(forged) }),
    );
    // The forged event is sound in itself: the chain breaks at the one that it displaced.
    expect(await whole()).toEqual(["chain_broken", judged.seq + 1]);
    expect(await one()).toEqual(["chain_broken", judged.seq + 1]);
  });

  test("a changed prompt, and a missing one", async () => {
    const { db, proposed, whole, one } = await openRecord();
    const hash = proposed.body.model.prompt;
    await tamper(db, { sql: "UPDATE contents SET deflated = ? WHERE hash = ?", args: [deflateRawSync('"Buy high."'), hash] });
    expect([await whole(), await one()]).toEqual(Array(2).fill(["content_changed", proposed.seq]));
    await tamper(db, `DELETE FROM contents WHERE hash = '${hash}'`);
    expect([await whole(), await one()]).toEqual(Array(2).fill(["content_missing", proposed.seq]));
  });

  test.each([[{ verdict: "allowed", codes: [] }], [{ policyVersion: 99 }]])(
    "a verdict rebuilt as %o, before any signing",
    async (fields) => {
      const { db, judged, whole, one } = await openRecord({ sign: false });
      await rebuildLog(db, editing(judged.seq, fields));
      expect([await whole(), await one()]).toEqual(Array(2).fill(["verdict_differs", judged.seq]));
    },
  );
});

test("a cut tail is shown by a stored checkpoint, and once that is gone too, by a kept receipt", async () => {
  const { desk, db, whole, one } = await openRecord();
  const { seq, hash } = await readHead(db);
  await rebuildLog(desk.db, (events) => events.slice(0, -1));
  expect(await whole()).toEqual(["tail_cut", seq]);
  await tamper(db, `DELETE FROM audit_checkpoints WHERE seq = ${seq}`);
  expect(await whole()).toBe("verified");
  expect(await whole({ receipts: [{ seq, hash }] })).toEqual(["tail_cut", seq]);
  expect(await one({ receipts: [{ seq, hash }] })).toEqual(["tail_cut", seq]);
});

describe("a whole chain rebuilt without the key", () => {
  test("no longer matches the checkpoint after the change", async () => {
    const { db, proposed, checkpoint, whole, one } = await openRecord();
    await rebuildLog(db, editing(proposed.seq, { rationale: "It was careful." }));
    expect(await whole()).toEqual(["history_rewritten", checkpoint.seq]);
    expect((await one())[0]).toBe("proof_invalid");
  });

  test("fails the signature if the checkpoint is edited to fit", async () => {
    const { db, proposed, checkpoint, whole, one } = await openRecord();
    await rebuildLog(db, editing(proposed.seq, { rationale: "It was careful." }));
    const { hash } = await readHead(db);
    await tamper(db, `UPDATE audit_checkpoints SET checkpoint = replace(checkpoint, '${checkpoint.head}', '${hash}')`);
    expect([await whole(), await one()]).toEqual(Array(2).fill(["signature_invalid", checkpoint.seq]));
  });

  test("is caught by the trusted key or a receipt, if it is left unsigned or signed with another key", async () => {
    const { desk, db, proposed, judged, whole, one } = await openRecord();
    await rebuildLog(db, (events) =>
      editing(proposed.seq, { rationale: "It was careful." })(events.filter((event) => !isSignature(event))),
    );
    await tamper(db, "DELETE FROM audit_checkpoints");
    expect(await whole()).toEqual(["untrusted_key", 1]);

    const other = await desk.openAnother();
    await checkpointNow(other.store, memorySigner(), desk.clock);
    expect([(await whole())[0], (await one())[0]]).toEqual(["untrusted_key", "untrusted_key"]);
    const receipts = [{ seq: judged.seq, hash: judged.hash }];
    expect(await whole({ trustedKeys: [], receipts })).toEqual(["history_rewritten", judged.seq]);
  });
});

test.each(["{", "{}", "null"])("a checkpoint stored as %s is a break, not a crash", async (text) => {
  const { db, whole } = await openRecord();
  await tamper(db, `UPDATE audit_checkpoints SET checkpoint = '${text}'`);
  expect(await whole()).toEqual(["unreadable", null]);
});

test("decisions checked at once do not disturb each other", async () => {
  const { db } = await openRecord();
  const rows = await db.all("SELECT id FROM decisions");
  const results = await Promise.all([...rows, ...rows].map(({ id }) => verifyDecision(db, id)));
  expect(results.map(({ verified }) => verified)).toEqual(Array(6).fill(true));
});

test("a timestamp that is no token breaks the day that it is for", async () => {
  const { desk, db, whole } = await openRecord();
  const [{ day, root, lastSeq }] = await listDays(db);
  const stamp = { day, root, token: "AAAA", stampedAt: desk.gate.now(), signer: "nobody", authoritySeq: 1 };
  await desk.store.append([newEvent("day.timestamped", desk.gate.now(), stamp)]);
  expect(await whole()).toEqual(["timestamp_invalid", lastSeq]);
});

test("the head last signed catches a log that was rebuilt and stripped of its checkpoints", async () => {
  const { desk, db, proposed, whole, one } = await openRecord({ sign: false });
  const signer = openSigner({ dataDir: dirname(db.location), databaseLocation: db.location });
  const { seq } = await checkpointNow(desk.store, signer, desk.clock);
  const trust = await withLastSigned(db, signer);
  expect((await verifyDatabase(db, trust)).notProved.join()).toContain("the key's holder");

  await rebuildLog(db, editing(proposed.seq, { rationale: "It was careful." }));
  await tamper(db, "DELETE FROM audit_checkpoints");
  expect(await whole()).toBe("verified");
  expect([await whole(trust), await one(trust)]).toEqual(Array(2).fill(["history_rewritten", seq]));
});
