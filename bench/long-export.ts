import { type SigningKey, signCheckpoint } from "@/lib/audit/checkpoint";
import { EXPORT_FORMAT, type ExportLine } from "@/lib/audit/format";
import { MerkleStream } from "@/lib/audit/merkle";
import { isEvent, openSignedLog } from "@/lib/audit/verify/testing";
import { hashEvent, type LogEvent } from "@/lib/core/events";
import { GENESIS_HASH, hashOf } from "@/lib/core/hash";

/**
 * A whole export of one day that repeats the events of three real decisions, chained and signed anew.
 * Each decision has a prompt of its own, so that the verifier's window of contents fills.
 */
export async function* longExport(count: number, key: SigningKey): AsyncGenerator<ExportLine> {
  const sample = await (await openSignedLog()).lines();
  const at = "2026-01-05T15:00:00.000Z";
  const tree = new MerkleStream();
  let head = GENESIS_HASH;
  yield { kind: "header", format: EXPORT_FORMAT, filter: null };
  yield { kind: "key", key: { keyId: key.keyId, publicKey: key.publicKey } };
  for (let round = 0; tree.size < count; round++) {
    for (const line of sample) {
      if (tree.size === count) break;
      if (!isEvent(line)) {
        if (line.kind === "content" && round === 0) yield line;
        continue;
      }
      const event: LogEvent = { ...line, seq: tree.size + 1, at, prev: head };
      if (round > 0 && event.type === "decision.proposed" && event.body.model) {
        const value = `Prompt of event ${event.seq}`;
        const hash = hashOf(value);
        event.body = { ...event.body, model: { ...event.body.model, prompt: hash } };
        yield { kind: "content", hash, value };
      }
      head = hashEvent(event);
      tree.add(head);
      yield { ...event, hash: head };
    }
  }
  const span = { day: at.slice(0, 10), firstSeq: 1, seq: count, prevRoot: GENESIS_HASH };
  yield { kind: "checkpoint", checkpoint: signCheckpoint({ ...span, head, root: tree.root(), signedAt: at }, key) };
  yield { kind: "end", events: count };
}
