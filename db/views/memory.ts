import type { LogEvent } from "@/lib/core/events/events";
import { hashOf } from "@/lib/core/hash";
import { type MemoryItem, spaceOf } from "@/lib/core/memory/item";
import type { Statement } from "../database";
import { insert, type Projection } from "./sql";

const samenessOf = ({ text, symbol, venue, account, mandateVersion, snapshotId }: MemoryItem): string =>
  hashOf({ text, symbol, venue, account, mandateVersion, snapshotId });

function itemRows({ seq, account, body }: LogEvent<"memory.recorded">): Statement[] {
  const { item } = body;
  return [
    insert("memory_items", {
      seq,
      space: spaceOf(item.account, body.receiver),
      id: item.id,
      owner: account,
      kind: item.kind,
      basis: item.basis,
      parent_request: item.parentRequest,
      text: item.text,
      source: item.source,
      observed_at: item.observedAt,
      effective_from: item.effectiveFrom,
      effective_until: item.effectiveUntil,
      supersedes: item.supersedes,
      supersedes_seq: body.supersedesSeq,
      symbol: item.symbol,
      venue: item.venue,
      account: item.account,
      mandate_version: item.mandateVersion,
      snapshot_id: item.snapshotId,
      portfolio: body.portfolio,
      sameness: samenessOf(item),
      recorded_at: body.time,
      recorded_by: body.by,
    }),
    insert("memory_search", { rowid: seq, words: item.symbol ? `${item.text}\n${item.symbol}` : item.text }),
  ];
}

export const memoryProjection: Projection = {
  "memory.recorded": itemRows,
  "memory.retired": ({ seq, body }) => [
    {
      // If two operators race, the first retirement stands.
      sql: `UPDATE memory_items SET retired_seq = ?, retired_at = ?, retired_by = ?, retired_note = ?
            WHERE seq = ? AND retired_seq IS NULL`,
      args: [seq, body.time, body.by, body.note ?? null, body.itemSeq],
    },
  ],
  "memory.recalled": ({ seq, account, body }) => [insert("memory_retrievals", { seq, account, snapshot_id: body.snapshotId })],
  "claims.delivered": ({ seq, account, body }) => [
    insert("memory_retrievals", { seq, account, snapshot_id: body.snapshotId, parent_request: body.parentRequest }),
  ],
  "decision.judged": ({ body }) =>
    (body.usedFates ?? [])
      .filter(({ seq }) => seq !== null)
      .map(({ seq, standing }) => insert("memory_uses", { item_seq: seq, decision_id: body.decisionId, standing }, "IGNORE")),
};
