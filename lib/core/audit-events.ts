import type { IsoTime } from "./time";

/** A day's last checkpoint, whose tree holds all of that day's events. */
export interface DaySealed {
  checkpoint: {
    v: 1;
    seq: number;
    head: string;
    day: string;
    firstSeq: number;
    root: string;
    prevRoot: string;
    signedAt: IsoTime;
    keyId: string;
    signature: string;
  };
}

/** From here on, this key signs. `replaces` is null for the first; a key that was lost endorses nothing. */
export interface SigningKeyAdded {
  key: { keyId: string; publicKey: string; endorsedBy?: { keyId: string; signature: string } };
  replaces: string | null;
  by: string | null;
}
