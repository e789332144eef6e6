import type { IsoTime } from "../time";

/** What is signed, in its RFC 8785 form: the log up to `seq`, and the tree of that event's day up to it. */
export interface CheckpointBody {
  v: 1;
  seq: number;
  head: string;
  day: string;
  firstSeq: number;
  root: string;
  prevRoot: string;
  signedAt: IsoTime;
  /** The hex SHA-256 of the public key's 32 bytes. */
  keyId: string;
}

export interface Checkpoint extends CheckpointBody {
  /** Ed25519, in base64. */
  signature: string;
}

export interface PublicKeyRecord {
  keyId: string;
  /** SPKI, as PEM. */
  publicKey: string;
  /** After a rotation: the key before, and its signature over this key's id. */
  endorsedBy?: { keyId: string; signature: string };
}

/** A day's last checkpoint, whose tree holds all of that day's events. */
export interface DaySealed {
  checkpoint: Checkpoint;
}

/** From here on, this key signs. `replaces` is null for the first; a key that was lost endorses nothing. */
export interface SigningKeyAdded {
  key: PublicKeyRecord;
  replaces: string | null;
  by: string | null;
}
