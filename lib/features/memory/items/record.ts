import { isConflict } from "@/db/database";
import { hashOf } from "@/lib/core/hash";
import type { StoredItem } from "@/lib/core/memory/item";
import type { Claim, Remember } from "@/lib/core/messages/memory";

/** A repeat that leaves `observedAt` to its default means the same time as the first. */
export function saysTheSame({ seq, recordedAt, recordedBy, ...stored }: StoredItem, given: Remember | Claim): boolean {
  return hashOf(stored) === hashOf({ ...given, observedAt: given.observedAt ?? stored.observedAt });
}

const MAX_ATTEMPTS = 3;

/** Memory raises no account's version, so a race for an id is stopped by its unique index. The loser tries again. */
export async function retryOnConflict<Result>(work: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (!isConflict(error) || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
