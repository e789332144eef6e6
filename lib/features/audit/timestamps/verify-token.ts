import { createHash, verify, X509Certificate } from "node:crypto";
import { ObjectIdentifier, OctetString, Sequence } from "asn1js";
import { AlgorithmIdentifier, Certificate, ContentInfo, SignedData, type SignerInfo, TSTInfo } from "pkijs";
import { messageOf } from "@/lib/core/errors";
import type { IsoTime } from "@/lib/core/time";
import { checkChain, checkSignerCertificate, nameOf, readCertificates } from "./certificates";
import { hexOf, OID, parseDer, TimestampFault, type TimestampFaultKind } from "./der";

const MAX_CERTIFICATES = 10;

const DIGESTS: Record<string, string> = { [OID.sha256]: "sha256", [OID.sha384]: "sha384", [OID.sha512]: "sha512" };
const RSA_PSS = "1.2.840.113549.1.1.10";

const bad = (message: string): TimestampFault => new TimestampFault("bad_signature", message);
const partsOf = (value: unknown): unknown[] => (value instanceof Sequence ? value.valueBlock.value : []);

function digestNamed({ algorithmId }: AlgorithmIdentifier): string {
  const name = DIGESTS[algorithmId];
  if (!name) throw bad(`The token uses the digest ${algorithmId.slice(0, 60)}, not SHA-256, SHA-384 or SHA-512.`);
  return name;
}

function isDigestOf(claimed: unknown, algorithm: string, bytes: Uint8Array): boolean {
  return (
    claimed instanceof OctetString && hexOf(claimed.valueBlock.valueHexView) === createHash(algorithm).update(bytes).digest("hex")
  );
}

function attributeOf(info: SignerInfo, type: string): unknown {
  return info.signedAttrs?.attributes.find((attribute) => attribute.type === type)?.values[0];
}

/** By the hash among the signed attributes (RFC 2634 and RFC 5035), since the signer's issuer and serial are not signed. */
function findSigner(info: SignerInfo, certificates: X509Certificate[]): X509Certificate {
  const v2 = attributeOf(info, OID.signingCertificateV2);
  const [ids] = partsOf(v2 ?? attributeOf(info, OID.signingCertificate));
  const [first, second] = partsOf(partsOf(ids)[0]);
  const named = v2 !== undefined && first instanceof Sequence;
  const algorithm = named ? digestNamed(new AlgorithmIdentifier({ schema: first })) : v2 ? "sha256" : "sha1";
  const signer = certificates.find(({ raw }) => isDigestOf(named ? second : first, algorithm, raw));
  if (!signer) throw bad("The token does not carry the certificate that it names as its signer's.");
  return signer;
}

/** Gives the certificate whose key signed `content`. */
function checkSignature(info: SignerInfo, content: Uint8Array, certificates: X509Certificate[]): X509Certificate {
  const type = attributeOf(info, OID.contentType);
  if (!info.signedAttrs || !(type instanceof ObjectIdentifier) || type.getValue() !== OID.tstInfo) {
    throw bad("The token's signature is not over a timestamp.");
  }
  if (info.signatureAlgorithm.algorithmId === RSA_PSS) throw bad("The token is signed with RSA-PSS, which is not supported.");
  const digest = digestNamed(info.digestAlgorithm);
  if (!isDigestOf(attributeOf(info, OID.messageDigest), digest, content)) throw bad("The token was changed after it was signed.");
  const signer = findSigner(info, certificates);
  if (!verify(digest, new Uint8Array(info.signedAttrs.encodedValue), signer.publicKey, info.signature.valueBlock.valueHexView)) {
    throw bad("The token's signature does not match its signer's key.");
  }
  return signer;
}

export interface Expected {
  /** The day's root, in hex. */
  hash: string;
  /** Known only to whoever made the request. */
  nonce?: bigint;
  /** Certificates, as PEM. */
  trusted: readonly string[];
}

type TokenCheck = { ok: true; time: IsoTime; signer: string } | { ok: false; kind: TimestampFaultKind; message: string };

function readToken(der: Uint8Array) {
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
