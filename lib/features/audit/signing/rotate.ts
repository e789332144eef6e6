import { isConflict } from "@/db/database";
import type { Store } from "@/db/store";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, iso } from "@/lib/core/time";
import { authorizeWholeLog } from "./authorize-log";
import { endorse } from "./checkpoint";
import { checkpointNow } from "./days";
import type { PublicKeyRecord } from "./format";
import { activeKey, listSigningKeys } from "./keys";
import type { Signer } from "./signing-key";

interface Change {
  key: PublicKeyRecord;
  replaces: string;
}

async function endorseNext(store: Store, signer: Signer, clock: Clock): Promise<Change> {
  // What happened under the old key is signed by it.
  await checkpointNow(store, signer, clock);
  const old = await activeKey(store, signer, clock);
  return { key: endorse(signer.next(), old), replaces: old.keyId };
}

/** Takes whatever key is in the file, so that one put there on purpose is not overwritten. */
async function replaceLost(store: Store, signer: Signer): Promise<Change> {
  const known = await listSigningKeys(store.db);
  const lost = known.at(-1);
  if (!lost) throw refusal("invalid_input", "No key has signed this log yet, so none is lost.");
  if (signer.find(lost.keyId)) throw refusal("invalid_input", `The key is not lost: it is in ${signer.place}.`);
  const { keyId, publicKey } = signer.current();
  if (known.some((key) => key.keyId === keyId)) {
    throw refusal(
      "invalid_input",
      `${signer.place} holds a retired key. Move the file away and try again, and a new key will be made.`,
    );
  }
  return { key: { keyId, publicKey }, replaces: lost.keyId };
}

/**
 * Replaces the signing key. The old key signs the new and is then overwritten. If it is `lost` it can sign nothing,
 * and whoever trusted it must be given the new key.
 */
export async function rotateKey(
  store: Store,
  signer: Signer,
  clock: Clock,
  actor: Actor,
  { lost = false }: { lost?: boolean } = {},
): Promise<PublicKeyRecord> {
  authorizeWholeLog(actor);
  const change = lost ? await replaceLost(store, signer) : await endorseNext(store, signer, clock);
  await store
    .append([newEvent("signing_key.added", iso(clock.nowMs()), { ...change, by: actor.name })])
    .catch((error: unknown) => {
      throw isConflict(error) ? refusal("already_exists", "Someone else has just rotated the key.") : error;
    });
  await activeKey(store, signer, clock);
  return change.key;
}
