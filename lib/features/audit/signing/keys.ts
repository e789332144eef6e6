import { isConflict, type Reader } from "@/db/database";
import { signingKeys } from "@/db/schema";
import type { Store } from "@/db/store";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import { type Clock, type IsoTime, iso } from "@/lib/core/time";
import type { SigningKey } from "./checkpoint";
import type { PublicKeyRecord } from "./format";
import type { Signer } from "./signing-key";

export interface KeyEntry {
  key: PublicKeyRecord;
  /** The event that added it. */
  seq: number;
  addedAt: IsoTime;
}

/** Oldest first. The last one signs now. */
export async function listKeyEntries(db: Reader): Promise<KeyEntry[]> {
  const rows = await db.orm.select().from(signingKeys).orderBy(signingKeys.seq);
  return rows.map(({ record, seq, addedAt }) => ({ key: JSON.parse(record), seq, addedAt }));
}

export const listSigningKeys = async (db: Reader): Promise<PublicKeyRecord[]> => (await listKeyEntries(db)).map(({ key }) => key);

/** The key that the log names. The first use puts it in the log; after that, no other key is accepted in its place. */
export async function activeKey(store: Store, signer: Signer, clock: Clock): Promise<SigningKey> {
  if ((await listSigningKeys(store.db)).length === 0) {
    const { keyId, publicKey } = signer.current();
    const added = newEvent("signing_key.added", iso(clock.nowMs()), { key: { keyId, publicKey }, replaces: null, by: null });
    await store.append([added]).catch((error: unknown) => {
      if (!isConflict(error)) throw error;
    });
  }
  const keyId = (await listSigningKeys(store.db)).at(-1)?.keyId ?? "";
  const key = signer.find(keyId);
  if (key) return key;
  throw refusal(
    "state_unavailable",
    `The log is signed with the key ${keyId}, which is not in ${signer.place}. Put it there, or name its file in ` +
      `COUNTERSIGN_SIGNING_KEY_FILE. If it is lost, run "countersign audit rotate --lost".`,
  );
}
