import { readHead } from "@/db/log";
import { type Actor, authorize } from "@/lib/core/actor";
import type { OutcomeRecall, Outcomes } from "@/lib/core/memory/outcome-messages";
import { cutoffOf } from "@/lib/core/snapshot/world";
import type { AsOf } from "@/lib/memory/outcomes/eligible";
import { rankOutcomes } from "@/lib/memory/outcomes/recall";
import { requireOwnSnapshot } from "@/lib/memory/own-snapshot";
import type { Gate } from "./gate";

async function momentOf(gate: Gate, { account, snapshotId }: OutcomeRecall): Promise<AsOf> {
  const { db } = gate.store;
  await gate.load(account);
  if (snapshotId === undefined) return { account, cutoff: gate.now(), cutoffSeq: (await readHead(db)).seq };
  const { world, taken } = await requireOwnSnapshot(db, account, snapshotId);
  return { account, cutoff: cutoffOf(world), cutoffSeq: taken.cutoffSeq };
}

/** How the account's past trades in a symbol turned out, as far as was known at a snapshot's cutoff, or is now. */
export async function recallOutcomes(gate: Gate, actor: Actor, request: OutcomeRecall): Promise<Outcomes> {
  authorize(actor, "read", request.account);
  return rankOutcomes(gate.store.db, await momentOf(gate, request), request);
}
