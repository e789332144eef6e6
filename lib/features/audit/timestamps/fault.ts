export type TimestampFaultKind =
  "unreadable" | "rejected" | "wrong_hash" | "wrong_nonce" | "bad_signature" | "unfit_certificate" | "untrusted_signer";

/** Ends a check early. It never leaves this folder: callers are given its kind and message as data. */
export class TimestampFault extends Error {
  constructor(
    readonly kind: TimestampFaultKind,
    message: string,
  ) {
    super(message);
  }
}
