import { type AsnType, fromBER } from "asn1js";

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

export const OID = {
  sha256: "2.16.840.1.101.3.4.2.1",
  sha384: "2.16.840.1.101.3.4.2.2",
  sha512: "2.16.840.1.101.3.4.2.3",
  signedData: "1.2.840.113549.1.7.2",
  tstInfo: "1.2.840.113549.1.9.16.1.4",
  contentType: "1.2.840.113549.1.9.3",
  messageDigest: "1.2.840.113549.1.9.4",
  signingCertificate: "1.2.840.113549.1.9.16.2.12",
  signingCertificateV2: "1.2.840.113549.1.9.16.2.47",
  keyUsage: "2.5.29.15",
  subjectAltName: "2.5.29.17",
  basicConstraints: "2.5.29.19",
  certificatePolicies: "2.5.29.32",
  extendedKeyUsage: "2.5.29.37",
  anyPurpose: "2.5.29.37.0",
  timeStamping: "1.3.6.1.5.5.7.3.8",
} as const;

/** A token with three RSA-4096 certificates takes about a tenth of this. */
export const MAX_TOKEN_BYTES = 65_536;

export function parseDer(bytes: Uint8Array): AsnType {
  if (bytes.length > MAX_TOKEN_BYTES) throw new Error(`it is longer than ${MAX_TOKEN_BYTES} bytes`);
  const { offset, result } = fromBER(new Uint8Array(bytes));
  if (offset !== bytes.length) throw new Error("it is not one ASN.1 value");
  return result;
}

export const hexOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
