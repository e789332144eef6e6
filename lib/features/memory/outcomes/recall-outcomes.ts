import { readHead } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import type { OutcomeRecall, Outcomes } from "@/lib/core/messages/outcomes";
import { cutoffOf } from "@/lib/core/world/world";
import type { Gate } from "@/lib/gate/gate";
import { requireOwnSnapshot } from "../items/own-snapshot";
import type { RecallCutoff } from "./eligible";
import { rankOutcomes } from "./recall";

const SUMMARY_CHARACTERS = 200;

async function momentOf(gate: Gate, { account, snapshotId }: OutcomeRecall): Promise<RecallCutoff> {
  const { db } = gate.store;
  await gate.load(account);
  if (snapshotId === undefined) return { account, cutoff: gate.now(), cutoffSeq: (await readHead(db)).seq };
  const { world, taken } = await requireOwnSnapshot(db, account, snapshotId);
  return { account, cutoff: cutoffOf(world), cutoffSeq: taken.cutoffSeq };
}

function summaryOf(memory: Outcomes["memories"][number]): string {
  if (memory.type === "semantic")
    return `Belief, from a sample of ${memory.sampleSize}: ${[...memory.proposition].slice(0, SUMMARY_CHARACTERS).join("")}`;
  return `Trade: ${memory.direction} ${memory.symbol}, net ${memory.net} ${memory.currency}`;
}

/** How the account's past trades in a symbol turned out, as far as was known at a snapshot's cutoff, or is now. */
export async function recallOutcomes(gate: Gate, actor: Actor, request: OutcomeRecall): Promise<Outcomes> {
  const { account, snapshotId, symbol } = request;
  // A recall on a snapshot joins its decisions' traces, which one who may only read must not add to.
  authorize(actor, snapshotId === undefined ? "read" : "propose", account);
  const ranked = await rankOutcomes(gate.store.db, await momentOf(gate, request), request, gate.embedder, gate.conditions);
  if (snapshotId !== undefined) {
    const outcomes = ranked.memories.map((memory) => ({ id: memory.id, summary: summaryOf(memory) }));
    const likeness =
      ranked.mode === "hybrid" ? `, hybrid: ${[...(request.query ?? "")].slice(0, SUMMARY_CHARACTERS).join("")}` : "";
    const body = { snapshotId, agent: actor.name, query: `outcomes in ${symbol}${likeness}`, symbol, fates: [], outcomes };
    await gate.transact(account, (draft) => draft.emit("memory.recalled", body));
  }
  return ranked;
}
