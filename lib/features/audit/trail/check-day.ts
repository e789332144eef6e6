import type { Database } from "@/db/database";
import { type Actor, authorize } from "@/lib/core/actor";
import { hashOf } from "@/lib/core/hash";
import { verifyCheckpoint } from "../signing/checkpoint";
import { readDay, type SealedDay } from "../signing/days";
import type { DayRoot } from "../signing/format";
import { listSigningKeys } from "../signing/keys";
import { MerkleStream } from "../signing/merkle";
import { readTimestamp } from "../timestamps/stored";
import { takingTurn, walkEvents } from "./walk-events";

interface DayCheck {
  day: DayRoot | null;
  recomputed: string | null;
  leaves: number;
  /** As stored, in base64. It is not verified here. */
  token: string | null;
  /** Null if it holds. */
  fault: string | null;
}

const NOT_SEALED = "There is no root for that date: the day has not ended, is not sealed yet, or had no events.";

async function isAsSigned(db: Database, { checkpoint, ...stored }: SealedDay): Promise<boolean> {
  const { day, firstSeq, seq: lastSeq, root, prevRoot } = checkpoint;
  if (hashOf(stored) !== hashOf({ day, firstSeq, lastSeq, root, prevRoot })) return false;
  return (await listSigningKeys(db)).some(({ publicKey }) => verifyCheckpoint(checkpoint, publicKey));
}

/** A day spans every account, so the answer holds only hashes, counts and sequence numbers. */
export async function checkAuditDay(db: Database, actor: Actor, { date }: { date: string }): Promise<DayCheck> {
  authorize(actor, "read");
  const day = await readDay(db, date);
  if (!day) return { day, recomputed: null, leaves: 0, token: null, fault: NOT_SEALED };

  const tree = new MerkleStream();
  const { broken } = await takingTurn(() => walkEvents(db, day.firstSeq, day.lastSeq, (hash) => tree.add(hash)));
  const found = { day, leaves: tree.size, token: (await readTimestamp(db, date))?.token ?? null };
  if (broken) return { ...found, recomputed: null, fault: broken.reason };
  const recomputed = tree.root();
  if (recomputed !== day.root)
    return { ...found, recomputed, fault: "The root computed from the day's events differs from the stored root." };
  return {
    ...found,
    recomputed,
    fault: (await isAsSigned(db, day)) ? null : "The day's stored record differs from the checkpoint that was signed.",
  };
}
