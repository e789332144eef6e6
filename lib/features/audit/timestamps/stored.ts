import { desc, eq, type SQL } from "drizzle-orm";
import type { Reader } from "@/db/database";
import { interimCheckpoints, timestampAuthorities, timestampRetries, timestamps } from "@/db/schema";
import type { Authority } from "./request-token";

/** `certificates` is what was trusted when it was obtained, as PEM. An outside verifier supplies their own. */
export type StoredTimestamp = Omit<typeof timestamps.$inferSelect, "authoritySeq"> & { certificates: string | null };

type TimestampFailure = Omit<typeof timestampRetries.$inferSelect, "authoritySeq">;

function selectTimestamps(db: Reader, where?: SQL): Promise<StoredTimestamp[]> {
  const { day, root, token, time, signer, authoritySeq } = timestamps;
  return db.orm
    .select({ day, root, token, time, signer, certificates: timestampAuthorities.certificates })
    .from(timestamps)
    .leftJoin(timestampAuthorities, eq(timestampAuthorities.seq, authoritySeq))
    .where(where)
    .orderBy(day);
}

export const listTimestamps = (db: Reader): Promise<StoredTimestamp[]> => selectTimestamps(db);

export async function readTimestamp(db: Reader, day: string): Promise<StoredTimestamp | null> {
  return (await selectTimestamps(db, eq(timestamps.day, day)))[0] ?? null;
}

/** The tokens of the interim checkpoints that have one, in the order of the log. */
export async function listInterimTimestamps(db: Reader) {
  const { lastSeq, day, root, token, time, signer } = interimCheckpoints;
  const rows = await db.orm.select({ lastSeq, day, root, token, time, signer }).from(interimCheckpoints).orderBy(lastSeq);
  return rows.flatMap(({ token, time, signer, ...row }) => (token && time && signer ? [{ ...row, token, time, signer }] : []));
}

export type InterimTimestamp = Awaited<ReturnType<typeof listInterimTimestamps>>[number];

/** Null while timestamping is off. */
export async function readAuthority(db: Reader): Promise<(Authority & { seq: number }) | null> {
  const [last] = await db.orm.select().from(timestampAuthorities).orderBy(desc(timestampAuthorities.seq)).limit(1);
  return last?.url && last.certificates !== null ? { seq: last.seq, url: last.url, certificates: last.certificates } : null;
}

export async function readFailure(db: Reader, authoritySeq: number): Promise<TimestampFailure | null> {
  const { attempts, message, retryAt } = timestampRetries;
  const isOwn = eq(timestampRetries.authoritySeq, authoritySeq);
  return (await db.orm.select({ attempts, message, retryAt }).from(timestampRetries).where(isOwn).get()) ?? null;
}
