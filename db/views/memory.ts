import { integer, real, sqliteTable } from "drizzle-orm/sqlite-core";
import type { LogEvent } from "@/lib/core/events/events";
import { canonicalJson, hashOf } from "@/lib/core/hash";
import { type MemoryItem, spaceOf } from "@/lib/core/memory/item";
import type { RawStatement } from "../drivers/driver";
import { memoryItems, memoryRetrievals, memoryUses, memoryWriters, plans } from "../schema";
import { insert, update, type View } from "./view";

/** The FTS5 table, which the migration defines. A row's id is the seq of its item. */
export const memorySearch = sqliteTable("memory_search", { rowid: integer("rowid").notNull(), rank: real("rank").notNull() });

const samenessOf = ({ text, symbol, venue, account, mandateVersion, snapshotId }: MemoryItem): string =>
  hashOf({ text, symbol, venue, account, mandateVersion, snapshotId });

/**
 * For an item that names only its author. That was the latest key of the name, since only one is live at a time. If no key had
 * the name, the item is foreign to every account but its own.
 */
function writerByName({ seq, account, body }: LogEvent<"memory.recorded">): RawStatement[] {
  // A user, the command line and a local agent have a space or an @ in their names, which no key has. A claim's key reached its receiver.
  if (body.writerAccounts !== undefined || body.receiver || /[ @]/.test(body.by)) return [];
  const sql = `UPDATE memory_items SET writer_accounts = iif(EXISTS (SELECT 1 FROM memory_writers WHERE name = ?),
    (SELECT accounts FROM memory_writers WHERE name = ?), ?) WHERE seq = ?`;
  return [{ sql, args: [body.by, body.by, JSON.stringify(account === null ? [] : [account]), seq] }];
}

function itemRows({ seq, account, body }: LogEvent<"memory.recorded">): RawStatement[] {
  const { item } = body;
  return [
    insert(memoryItems, {
      seq,
      space: spaceOf(item.account, body.receiver),
      id: item.id,
      owner: account,
      kind: item.kind,
      basis: item.basis,
      parentRequest: item.parentRequest,
      text: item.text,
      source: item.source,
      observedAt: item.observedAt,
      effectiveFrom: item.effectiveFrom,
      effectiveUntil: item.effectiveUntil,
      supersedes: item.supersedes,
      supersedesSeq: body.supersedesSeq,
      symbol: item.symbol,
      venue: item.venue,
      account: item.account,
      mandateVersion: item.mandateVersion,
      snapshotId: item.snapshotId,
      portfolio: body.portfolio,
      sameness: samenessOf(item),
      recordedAt: body.time,
      recordedBy: body.by,
      writerAccounts: body.writerAccounts,
    }),
    {
      sql: "INSERT INTO memory_search (rowid, words) VALUES (?, ?)",
      args: [seq, item.symbol ? `${item.text}\n${item.symbol}` : item.text],
    },
  ];
}

export const memoryView: View = {
  name: "memory",
  version: 2,
  tables: [memoryItems, "memory_search", memoryRetrievals, memoryUses, memoryWriters],
  projection: {
    "key.added": ({ body: { name, role, accounts } }) => [
      insert(memoryWriters, { name, accounts: role === "agent" ? accounts : null }, "REPLACE"),
    ],
    "memory.recorded": (event) => [...itemRows(event), ...writerByName(event)],
    "memory.retired": ({ seq, body }) => [
      // If two operators race, the first retirement stands.
      update(
        memoryItems,
        { seq: body.itemSeq, retiredSeq: null },
        { retiredSeq: seq, retiredAt: body.time, retiredBy: body.by, retiredNote: body.note },
      ),
    ],
    "memory.recalled": ({ seq, account, body }) => [insert(memoryRetrievals, { seq, account, snapshotId: body.snapshotId })],
    "claims.delivered": ({ seq, account, body }) => [
      insert(memoryRetrievals, { seq, account, snapshotId: body.snapshotId, parentRequest: body.parentRequest }),
    ],
    "decision.judged": ({ body }) =>
      (body.usedFates ?? [])
        .filter(({ seq }) => seq !== null)
        .map(({ seq, standing }) => insert(memoryUses, { itemSeq: seq, decisionId: body.decisionId, standing }, "IGNORE")),
  },
};

export const plansView: View = {
  name: "plans",
  version: 1,
  tables: [plans],
  projection: {
    "plan.created": ({ seq, account, body: { plan } }) => [
      insert(plans, { account, id: plan.id, seq, expiresAt: plan.expiresAt, plan: canonicalJson(plan) }),
    ],
    "plan.cancelled": ({ seq, account, body }) => [update(plans, { account, id: body.planId }, { cancelledSeq: seq })],
  },
};
