import type { Reader } from "@/db/database";
import type { IsoTime } from "@/lib/core/time";
import type { Authority } from "./request-token";

export interface StoredTimestamp {
  day: string;
  root: string;
  /** DER, in base64. */
  token: string;
  time: IsoTime;
  signer: string;
  /** What was trusted when it was obtained, as PEM. A stranger brings their own. */
  certificates: string | null;
}

export interface Failure {
  attempts: number;
  message: string;
  retryAt: IsoTime;
}

const TIMESTAMPS = `SELECT day, root, token, time, signer, certificates
                    FROM timestamps LEFT JOIN timestamp_authorities ON seq = authority_seq`;

export const listTimestamps = (db: Reader): Promise<StoredTimestamp[]> => db.all(`${TIMESTAMPS} ORDER BY day`);

export async function readTimestamp(db: Reader, day: string): Promise<StoredTimestamp | null> {
  return (await db.get<StoredTimestamp>(`${TIMESTAMPS} WHERE day = ?`, [day])) ?? null;
}

/** Null while timestamping is off. */
export async function readAuthority(db: Reader): Promise<(Authority & { seq: number }) | null> {
  const last = await db.get<Authority & { seq: number }>(
    "SELECT seq, url, certificates FROM timestamp_authorities ORDER BY seq DESC LIMIT 1",
  );
  return last?.url ? last : null;
}

export async function readFailure(db: Reader, authoritySeq: number): Promise<Failure | null> {
  const sql = "SELECT attempts, message, retry_at AS retryAt FROM timestamp_retries WHERE authority_seq = ?";
  return (await db.get<Failure>(sql, [authoritySeq])) ?? null;
}
