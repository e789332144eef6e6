import { createHash, verify, type X509Certificate } from "node:crypto";
import { ObjectIdentifier, OctetString, Sequence } from "asn1js";
import { AlgorithmIdentifier, type SignerInfo } from "pkijs";
import { hexOf, OID } from "./der";
import { TimestampFault } from "./fault";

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
export function checkSignature(info: SignerInfo, content: Uint8Array, certificates: X509Certificate[]): X509Certificate {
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
