import { X509Certificate } from "node:crypto";
import { Certificate, ContentInfo, SignedData, type SignerInfo, TSTInfo } from "pkijs";
import { messageOf } from "@/lib/core/errors";
import type { IsoTime } from "@/lib/core/time";
import { checkChain, checkSignerCertificate, nameOf, readCertificates } from "./certificates";
import { hexOf, OID, parseDer } from "./der";
import { TimestampFault, type TimestampFaultKind } from "./fault";
import { checkSignature } from "./signature";

const MAX_CERTIFICATES = 10;

export interface Expected {
  /** The day's root, in hex. */
  hash: string;
  /** Known only to whoever made the request. */
  nonce?: bigint;
  /** Certificates, as PEM. */
  trusted: readonly string[];
}

export type TokenCheck = { ok: true; time: IsoTime; signer: string } | { ok: false; kind: TimestampFaultKind; message: string };

interface Token {
  content: Uint8Array;
  stamp: TSTInfo;
  signerInfo: SignerInfo;
  certificates: X509Certificate[];
}

function readToken(der: Uint8Array): Token {
  const wrapper = new ContentInfo({ schema: parseDer(der) });
  if (wrapper.contentType !== OID.signedData) throw new Error("it is not signed data");
  const { encapContentInfo, signerInfos, certificates = [] } = new SignedData({ schema: wrapper.content });
  if (encapContentInfo.eContentType !== OID.tstInfo || !encapContentInfo.eContent) throw new Error("it holds no timestamp");
  const [signerInfo] = signerInfos;
  if (!signerInfo || signerInfos.length > 1) throw new Error("it must have exactly one signature");
  if (certificates.length > MAX_CERTIFICATES) throw new Error(`it carries more than ${MAX_CERTIFICATES} certificates`);
  const content = new Uint8Array(encapContentInfo.eContent.getValue());
  const stamp = new TSTInfo({ schema: parseDer(content) });
  if (stamp.version !== 1) throw new Error(`its version is ${stamp.version}, not 1`);
  const carried = certificates
    .filter((each) => each instanceof Certificate)
    .map((each) => new X509Certificate(Buffer.from(each.toSchema().toBER())));
  return { content, stamp, signerInfo, certificates: carried };
}

function checkSubject({ messageImprint, nonce }: TSTInfo, expected: Expected): void {
  const stamped = hexOf(messageImprint.hashedMessage.valueBlock.valueHexView);
  if (messageImprint.hashAlgorithm.algorithmId !== OID.sha256 || stamped !== expected.hash) {
    throw new TimestampFault(
      "wrong_hash",
      `The token is for ${stamped.slice(0, 128)}, not for the SHA-256 hash ${expected.hash}.`,
    );
  }
  if (expected.nonce !== undefined && nonce?.toBigInt() !== expected.nonce) {
    throw new TimestampFault("wrong_nonce", "The token answers another request: its nonce is not the one sent.");
  }
}

/**
 * Checks an RFC 3161 token, as DER or its base64, with no network and no clock: certificates are judged at the
 * token's own time. Trust is checked last, so `untrusted_signer` means that everything else holds.
 */
export function verifyToken(token: Uint8Array | string, expected: Expected): TokenCheck {
  const trusted = expected.trusted.flatMap((pem) => readCertificates(pem, "A trusted authority"));
  try {
    const { content, stamp, signerInfo, certificates } = readToken(
      typeof token === "string" ? Buffer.from(token, "base64") : token,
    );
    checkSubject(stamp, expected);
    const signer = checkSignature(signerInfo, content, [...certificates, ...trusted]);
    checkSignerCertificate(signer, stamp.genTime);
    checkChain(signer, certificates, trusted, stamp.genTime);
    return { ok: true, time: stamp.genTime.toISOString(), signer: nameOf(signer) };
  } catch (error) {
    if (error instanceof TimestampFault) return { ok: false, kind: error.kind, message: error.message };
    return { ok: false, kind: "unreadable", message: `The token cannot be read: ${messageOf(error).slice(0, 200)}.` };
  }
}
