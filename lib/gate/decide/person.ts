import type { Reader } from "@/db/database";
import { findEvents } from "@/db/log";
import type { Actor } from "@/lib/core/actor";

/** The user who made a key, or the key that made it, and so on. A name may pass to a later key, so order matters. */
async function makerOf(db: Reader, keyId: string): Promise<string | null> {
  let maker: string | undefined;
  for (const { body } of await findEvents(db, { account: null, types: ["key.added"], newestFirst: true })) {
    if (maker === undefined ? body.keyId === keyId : body.name === maker) maker = body.by;
  }
  // A user's name has an @, which no key's can.
  return maker?.includes("@") ? maker : null;
}

/** Whom an actor counts as, where two different people are needed. Null for the command line, and a key with no known maker. */
export async function personBehind(db: Reader, { person, keyId }: Actor): Promise<string | null> {
  return (keyId === undefined ? person : await makerOf(db, keyId))?.toLowerCase() ?? null;
}
