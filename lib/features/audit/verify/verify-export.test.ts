// @module-tag slow
import { describe, expect, test } from "vitest";
import { hashEvent, type LogEvent } from "@/lib/core/events/events";
import { GENESIS_HASH, hashOf } from "@/lib/core/hash";
import { DAY_MS } from "@/lib/core/time";
import { buy, openTestDesk, type TestDesk } from "@/testing/support/desk";
import { exportLines } from "../export/export";
import { endorse, generateSigningKey, type SigningKey, signCheckpoint } from "../signing/checkpoint";
import { checkpointNow, sealDays } from "../signing/days";
import type { Checkpoint, ExportFilter, ExportLine, Trust } from "../signing/format";
import { merkleRoot } from "../signing/merkle";
import { memorySigner, type Signer } from "../signing/signing-key";
import { MAX_LINE_CHARACTERS, verifyExport } from "./verify-export";

const isEvent = (line: ExportLine): line is LogEvent => !("kind" in line);

interface SignedLog {
  desk: TestDesk;
  signer: Signer;
  checkpoint: Checkpoint;
  lines(filter?: ExportFilter): Promise<ExportLine[]>;
}

/** One decision on each of three days from 2026-01-05, of the strategies "first", "second" and "third". */
async function openSignedLog(): Promise<SignedLog> {
  const desk = await openTestDesk();
  const signer = memorySigner();
  for (const strategy of ["first", "second", "third"]) {
    if (strategy !== "first") desk.clock.advanceMs(DAY_MS);
    await sealDays(desk.store, signer, desk.clock);
    await desk.propose(buy(1), { strategy, model: { name: "model-1", prompt: `Prompt of the ${strategy} day` } });
  }
  const checkpoint = await checkpointNow(desk.store, signer, desk.clock);
  async function lines(filter?: ExportFilter): Promise<ExportLine[]> {
    const all: ExportLine[] = [];
    for await (const line of exportLines(desk.db, checkpoint, filter)) all.push(line);
    return all;
  }
  return { desk, signer, checkpoint, lines };
}

/** Makes every hash and link right again, as anyone could who can write the file. */
function rechain(lines: ExportLine[]): ExportLine[] {
  let prev = GENESIS_HASH;
  return lines.map((line) => {
    if (!isEvent(line)) return line;
    const linked = { ...line, prev };
    prev = hashEvent(linked);
    return { ...linked, hash: prev };
  });
}

async function breakOf(lines: (ExportLine | string)[], trust?: Trust) {
  const result = await verifyExport(
    lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))),
    trust,
  );
  return result.verified ? "verified" : `${result.break?.kind} at ${result.firstBreakAt}`;
}

const indexOf = (lines: ExportLine[], seq: number) => lines.findIndex((line) => isEvent(line) && line.seq === seq);
const edited = (lines: ExportLine[], from: string, to: string): ExportLine[] =>
  JSON.parse(JSON.stringify(lines).replace(from, to));

function signAgain(lines: ExportLine[], key: SigningKey): ExportLine[] {
  const hashes = lines.filter(isEvent).map(({ hash }) => hash);
  let root = GENESIS_HASH;
  return lines.map((line) => {
    if (isEvent(line)) return line;
    if (line.kind === "key") return { kind: "key", key: { keyId: key.keyId, publicKey: key.publicKey } };
    if (line.kind !== "checkpoint") return line;
    const { seq, firstSeq, day, signedAt } = line.checkpoint;
    const prevRoot = root;
    root = merkleRoot(hashes.slice(firstSeq - 1, seq));
    return {
      ...line,
      checkpoint: signCheckpoint({ seq, firstSeq, day, signedAt, prevRoot, root, head: hashes[seq - 1] ?? "" }, key),
    };
  });
}

async function open() {
  const log = await openSignedLog();
  const lines = await log.lines();
  const events = lines.filter(isEvent);
  const seals = lines.flatMap((line) => ("checkpoint" in line ? [line.checkpoint] : []));
  const proposed = (await log.desk.events("decision.proposed")).map(({ seq }) => seq);
  return { ...log, select: log.lines, lines, events, seals, proposed, trustedKeys: [log.signer.current().publicKey] };
}

describe("a whole export", () => {
  test("holds every event, verifies, and says what it leaves unproved", async () => {
    const { desk, lines, events, seals, trustedKeys, checkpoint } = await open();
    expect(events).toEqual(await desk.events());
    expect(seals.map(({ day }) => day)).toEqual(["2026-01-05", "2026-01-06", "2026-01-07"]);
    expect((await verifyExport(lines)).notProved.join()).toMatch(
      /No trusted key.*covers events 1 to \d+, so the key's holder could have rewritten/,
    );
    expect(await verifyExport(lines, { trustedKeys, checkpoints: [checkpoint] })).toEqual({
      verified: true,
      checked: events.length,
      firstBreakAt: null,
      break: null,
      notProved: [expect.stringContaining("when the record was written")],
    });
  });

  test("a changed byte is caught in every line, and in an event at that event", async () => {
    const { lines } = await open();
    const texts = lines.map((line) => JSON.stringify(line));
    for (const [index, line] of lines.entries()) {
      const text = texts[index] ?? "";
      for (const at of [3, text.length >> 1, text.length - 3]) {
        const changed = text.slice(0, at) + (text[at] === "7" ? "8" : "7") + text.slice(at + 1);
        const result = await verifyExport(texts.with(index, changed));
        expect(result.verified, changed).toBe(false);
        if (isEvent(line)) expect([result.firstBreakAt, result.break?.line]).toEqual([line.seq, index + 1]);
      }
    }
  });

  test("a removed, swapped, repeated, inserted or replaced event is named", async () => {
    const { lines, events, proposed } = await open();
    const seq = (proposed[1] ?? 0) + 1;
    const at = indexOf(lines, seq);
    const [event, next] = [events[seq - 1], events[seq]];
    if (!event || !next) throw new Error("The log is too short.");
    const forged = { ...event, account: "other", hash: hashEvent({ ...event, account: "other" }) };
    expect(await breakOf(lines.toSpliced(at, 1))).toBe(`event_missing at ${seq}`);
    expect(await breakOf(lines.toSpliced(at, 2, next, event))).toBe(`out_of_order at ${seq}`);
    expect(await breakOf(lines.toSpliced(at, 0, event))).toBe(`out_of_order at ${seq}`);
    expect(await breakOf(lines.toSpliced(at, 0, forged))).toBe(`out_of_order at ${seq}`);
    expect(await breakOf(lines.with(at, forged))).toBe(`chain_broken at ${seq + 1}`);
  });

  test("a changed or removed prompt is caught at the decision that names it", async () => {
    const { lines, proposed } = await open();
    const at = lines.findIndex((line) => "value" in line && line.value === "Prompt of the second day");
    expect(await breakOf(edited(lines, "of the second day", "of another day"))).toBe(`content_changed at ${proposed[1]}`);
    expect(await breakOf(lines.toSpliced(at, 1))).toBe(`content_missing at ${proposed[1]}`);
    const added = { kind: "content", hash: hashOf("more"), value: "more" } as const;
    expect(await breakOf(lines.toSpliced(at, 0, added))).toBe(`content_changed at ${proposed[1]}`);
  });

  test("a cut tail is caught wherever it is cut, and a tidy one by a kept receipt", async () => {
    const { lines, seals, checkpoint } = await open();
    for (let length = 1; length < lines.length; length++) {
      const kept = lines.slice(0, length);
      expect(await breakOf(kept)).toBe(`tail_cut at ${kept.filter(isEvent).length + 1}`);
    }
    const seq = seals[1]?.seq ?? 0;
    const tidy: ExportLine[] = [...lines.slice(0, indexOf(lines, seq) + 2), { kind: "end", events: seq }];
    expect(await breakOf(tidy)).toBe("verified");
    expect(await breakOf(tidy, { receipts: [{ seq: checkpoint.seq, hash: checkpoint.head }] })).toBe(`tail_cut at ${seq + 1}`);
    expect(await breakOf(tidy, { checkpoints: [checkpoint] })).toBe(`tail_cut at ${seq + 1}`);
  });

  test("a chain rebuilt without the key fails, however its checkpoints are handled", async () => {
    const { lines, seals, trustedKeys, signer } = await open();
    const rebuilt = rechain(edited(lines, '"strategy":"second"', '"strategy":"other"'));
    expect(await breakOf(rebuilt)).toBe(`history_rewritten at ${seals[1]?.seq}`);
    const unsigned = rebuilt.filter((line) => !("checkpoint" in line) || line.checkpoint.day === "2026-01-05");
    expect(await breakOf(unsigned)).toBe(`signature_invalid at ${seals[1]?.firstSeq}`);
    const forger = generateSigningKey();
    const forged = signAgain(rebuilt, forger);
    expect(await breakOf(forged, { trustedKeys })).toBe(`untrusted_key at ${seals[0]?.seq}`);
    const endorsing = forged.toSpliced(2, 0, { kind: "key", key: endorse(signer.current(), forger) });
    expect(await breakOf(endorsing, { trustedKeys })).toBe(`untrusted_key at ${seals[0]?.seq}`);
  });

  test("a chain rebuilt with the key fails against a kept checkpoint or receipt", async () => {
    const { lines, seals, events, proposed, trustedKeys, signer } = await open();
    const rebuilt = signAgain(rechain(edited(lines, '"strategy":"second"', '"strategy":"other"')), signer.current());
    expect(await breakOf(rebuilt, { trustedKeys })).toBe("verified");
    expect(await breakOf(rebuilt, { trustedKeys, checkpoints: seals })).toBe(`history_rewritten at ${seals[1]?.seq}`);
    expect(await breakOf(rebuilt, { trustedKeys, receipts: events })).toBe(`history_rewritten at ${proposed[1]}`);
  });

  test("in a filtered export, what was kept vouches only for the events that it reaches", async () => {
    const log = await open();
    const { checkpoint, trustedKeys } = log;
    const part = await openSignedLog().then(async (other) => ({ ...other, part: await other.lines({ strategy: "first" }) }));
    const { seq, head } = part.checkpoint;
    const doubts = async (trust: Trust) => (await verifyExport(part.part, trust)).notProved.join();
    expect(await doubts({ receipts: [{ seq, hash: head }] })).toContain("could have rewritten");
    expect(await doubts({ checkpoints: [part.checkpoint] })).toContain("could have rewritten");
    expect(await doubts({ receipts: part.part.filter(isEvent) })).not.toContain("could have rewritten");
    expect(await doubts({})).toContain("No trusted timestamp shows when");
    const ownSeals = part.part.flatMap((line) => ("checkpoint" in line ? [line.checkpoint] : []));
    expect(await doubts({ checkpoints: ownSeals.slice(0, 1) })).not.toContain("could have rewritten");

    // The key's holder signs today's true head and root again, after another yesterday.
    const { signature: _, keyId: __, ...body } = checkpoint;
    const resigned = signCheckpoint({ ...body, prevRoot: hashOf("another day") }, log.signer.current());
    const lines: ExportLine[] = [
      { kind: "header", format: 1, filter: { strategy: "none" } },
      ...log.lines.filter((line) => "key" in line),
      { kind: "checkpoint", checkpoint: resigned },
      { kind: "end", events: 0 },
    ];
    expect(await breakOf(lines, { trustedKeys, checkpoints: [checkpoint] })).toBe(
      `history_rewritten at ${checkpoint.firstSeq - 1}`,
    );
  });

  test("two swapped events of a filtered export are named by the first", async () => {
    const lines = await (await openSignedLog()).lines({ strategy: "first" });
    const [first, second] = lines.filter(isEvent) as [LogEvent, LogEvent];
    const swapped = lines.map((line) => (line === first ? second : line === second ? first : line));
    expect(await breakOf(swapped)).toBe(`out_of_order at ${first.seq}`);
  });

  test("trust passes to a key that a trusted one endorsed", async () => {
    const { lines, trustedKeys, signer } = await open();
    const next = generateSigningKey();
    const rotated = signAgain(lines, next).toSpliced(1, 1, lines[1] as ExportLine, {
      kind: "key",
      key: endorse(next, signer.current()),
    });
    expect(await breakOf(rotated, { trustedKeys })).toBe("verified");
  });

  test("text that the hash would not cover, and lines past the limits, are unreadable", async () => {
    const { lines } = await open();
    const at = indexOf(lines, 1);
    const withLine = (text: string) => breakOf([...lines.slice(0, at), text, ...lines.slice(at + 1)]);
    const text = JSON.stringify(lines[at]);
    expect(await withLine(text.replace("{", '{ "account" : "other",'))).toBe("unreadable at 1");
    expect(await withLine(text.replace("{", '{"note":"approved",'))).toBe("unreadable at 1");
    expect(await withLine("[".repeat(100_000))).toBe("unreadable at 1");
    expect(await withLine(text + " ".repeat(MAX_LINE_CHARACTERS))).toBe("unreadable at 1");
    expect(await withLine(text.replace("{", "{ "))).toBe("verified");
    expect(await breakOf([])).toBe("unreadable at null");
  });

  test("a timestamp that is no token fails at its day's last event", async () => {
    const { lines, checkpoint } = await open();
    const stamp = { kind: "timestamp", day: checkpoint.day, root: checkpoint.root, token: "AAAA" } as const;
    expect(await breakOf(lines.toSpliced(-1, 0, stamp))).toBe(`timestamp_invalid at ${checkpoint.seq}`);
  });
});

describe("a filtered export", () => {
  test("holds just the account's or the dates' events, each proved", async () => {
    const { select, events, trustedKeys } = await open();
    const cases = [
      [{ accounts: ["main"] }, events.filter(({ account }) => account === "main")],
      [
        { from: "2026-01-06T00:00:00.000Z", to: "2026-01-07T15:00:00.000Z" },
        events.filter(({ at }) => at.startsWith("2026-01-06")),
      ],
      [{ accounts: [] }, []],
    ] as const;
    for (const [filter, expected] of cases) {
      const lines = await select(JSON.parse(JSON.stringify(filter)));
      expect(lines.filter(isEvent)).toEqual(expected);
      const result = await verifyExport(lines, { trustedKeys });
      expect(result).toMatchObject({ verified: true, checked: expected.length });
      expect(result.notProved.join()).toContain("nothing was left out");
    }
  });

  test("by strategy holds its decisions with their snapshots, mandates and prompts, and no other's", async () => {
    const { select } = await open();
    const lines = await select({ strategy: "second" });
    const types = lines.filter(isEvent).map(({ type }) => type);
    expect(types.slice(0, 4)).toEqual(["mandate.set", "snapshot.taken", "decision.proposed", "decision.judged"]);
    expect(JSON.stringify(lines).match(/Prompt of the \w+/g)).toEqual(["Prompt of the second"]);
    expect(await breakOf(lines)).toBe("verified");
  });

  test("an event that is replaced, removed or left without its proof is caught", async () => {
    const { select, proposed, events } = await open();
    const lines = await select({ strategy: "second" });
    const seq = (proposed[1] ?? 0) + 1;
    const at = indexOf(lines, seq);
    const other = { ...(events[seq - 1] as (typeof events)[number]), account: "other" };
    expect(await breakOf(lines.with(at, { ...other, hash: hashEvent(other) }))).toBe(`proof_invalid at ${seq}`);
    expect(await breakOf(lines.toSpliced(at, 1))).toBe(`event_missing at ${seq}`);
    expect(await breakOf(lines.toSpliced(at - 1, 1))).toBe(`proof_invalid at ${seq}`);
    expect(await breakOf(lines.toSpliced(at - 1, 2))).toBe("event_missing at null");
    expect(await breakOf(lines, { trustedKeys: [generateSigningKey().publicKey] })).toMatch(/^untrusted_key/);
  });
});
