// Writes an export of COUNT events to FILE, and its public key to FILE.pem.
import { createWriteStream, writeFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { liftEvent, versionOf } from "@/db/decode";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { hashEvent } from "@/lib/core/events/events";
import { GENESIS_HASH, hashOf } from "@/lib/core/hash";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { mandateSchema } from "@/lib/core/rules";
import { virtualClock } from "@/lib/core/time";
import { asJsonLines, exportLines } from "@/lib/features/audit/export/export";
import { generateSigningKey, type SigningKey, signCheckpoint } from "@/lib/features/audit/signing/checkpoint";
import { checkpointNow } from "@/lib/features/audit/signing/days";
import { EXPORT_FORMAT, type ExportLine } from "@/lib/features/audit/signing/format";
import { MerkleStream } from "@/lib/features/audit/signing/merkle";
import { memorySigner } from "@/lib/features/audit/signing/signing-key";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";

async function realLines(location: string): Promise<ExportLine[]> {
  const account = "main";
  const agent: Actor = { name: "agent-1", role: "agent", accounts: [account] };
  const clock = virtualClock(Date.UTC(2026, 0, 5, 15));
  const desk = await openDesk({ location, clock, publicUrl: () => "http://127.0.0.1:4400" });
  try {
    await desk.paper.setQuotes([{ symbol: "ACME", bid: "100", ask: "100" }]);
    const mandate = mandateSchema.parse({ symbols: ["ACME"] });
    await openAccount(desk, COMMAND_LINE, { venue: "paper", id: account, cash: "10000", mandate });
    for (const requestId of ["request-1", "request-2", "request-3"]) {
      const { id: snapshotId } = await takeSnapshot(desk.gate, agent, { account });
      const action = { type: "order", symbol: "ACME", side: "buy", qty: 1 };
      const model = { name: "model-1", prompt: `Prompt of ${requestId}` };
      await propose(desk.gate, agent, proposalSchema.parse({ account, requestId, snapshotId, action, model }));
    }
    const lines: ExportLine[] = [];
    for await (const line of exportLines(desk.db, await checkpointNow(desk.store, memorySigner(), clock))) lines.push(line);
    return lines;
  } finally {
    await desk.close();
  }
}

/**
 * A whole export of one day that repeats the events of three real decisions, chained and signed anew.
 * Each decision has a prompt of its own, so that the verifier's window of contents fills.
 */
async function* longExport(count: number, key: SigningKey, scratchDatabase: string): AsyncGenerator<ExportLine> {
  const sample = await realLines(scratchDatabase);
  const at = "2026-01-05T15:00:00.000Z";
  const tree = new MerkleStream();
  let head = GENESIS_HASH;
  yield { kind: "header", format: EXPORT_FORMAT, filter: null };
  yield { kind: "key", key: { keyId: key.keyId, publicKey: key.publicKey } };
  for (let round = 0; tree.size < count; round++) {
    for (const line of sample) {
      if (tree.size === count) break;
      if ("kind" in line) {
        if (line.kind === "content" && round === 0) yield line;
        continue;
      }
      const event = { ...liftEvent(line), seq: tree.size + 1, at, prev: head };
      if (round > 0 && event.type === "decision.proposed" && event.body.model) {
        const value = `Prompt of event ${event.seq}`;
        const hash = hashOf(value);
        event.body = { ...event.body, model: { ...event.body.model, prompt: hash } };
        yield { kind: "content", hash, value };
      }
      head = hashEvent(event);
      tree.add(head);
      yield { ...event, body: { v: versionOf(event.type), ...event.body }, hash: head };
    }
  }
  const span = { day: at.slice(0, 10), firstSeq: 1, seq: count, prevRoot: GENESIS_HASH };
  yield { kind: "checkpoint", checkpoint: signCheckpoint({ ...span, head, root: tree.root(), signedAt: at }, key) };
  yield { kind: "end", events: count };
}

const [file = "", count] = process.argv.slice(2);
const key = generateSigningKey();
writeFileSync(`${file}.pem`, key.publicKey);
await pipeline(asJsonLines(longExport(Number(count), key, `${file}.db`)), createWriteStream(file));
