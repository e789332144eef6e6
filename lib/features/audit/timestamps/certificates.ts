import { X509Certificate } from "node:crypto";
import { BitString } from "asn1js";
import { BasicConstraints, Certificate, type Extension, ExtKeyUsage } from "pkijs";
import { refusal } from "@/lib/core/errors";
import { OID, parseDer, TimestampFault } from "./der";

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;
/** digitalSignature and nonRepudiation. */
const SIGNING_USAGE_BITS = 0b1100_0000;
const UNDERSTOOD_EXTENSIONS: readonly string[] = [
  OID.basicConstraints,
  OID.keyUsage,
  OID.extendedKeyUsage,
  OID.subjectAltName,
  OID.certificatePolicies,
];

/** Every certificate in a PEM text. Whatever else it holds, such as a private key, is left behind. */
export function readCertificates(pem: string, place: string): X509Certificate[] {
  const blocks = pem.match(PEM_CERTIFICATE);
  if (!blocks) {
    throw refusal("invalid_input", `${place}: it holds no PEM certificate, from BEGIN CERTIFICATE to END CERTIFICATE.`);
  }
  return blocks.map((block, index) => {
    try {
      return new X509Certificate(Buffer.from(block.replaceAll(/-----[A-Z ]+-----/g, ""), "base64"));
    } catch (error) {
      throw refusal("invalid_input", `${place}: certificate ${index + 1} is damaged.`, error);
    }
  });
}

export function nameOf({ subject = "" }: X509Certificate): string {
  return (/^CN=(.*)$/m.exec(subject)?.[1] ?? subject.replaceAll("\n", ", ")).slice(0, 200);
}

const fieldsOf = (certificate: X509Certificate): Certificate => new Certificate({ schema: parseDer(certificate.raw) });
const extensionOf = (fields: Certificate, id: string): Extension | undefined =>
  fields.extensions?.find(({ extnID }) => extnID === id);

function usableAt(fields: Certificate, time: Date): boolean {
  const understood = (fields.extensions ?? []).every(
    ({ critical, extnID }) => !critical || UNDERSTOOD_EXTENSIONS.includes(extnID),
  );
  return understood && fields.notBefore.value <= time && time <= fields.notAfter.value;
}

/** RFC 3161, 2.3. Without it, any web server's certificate under the same root could sign a time. */
export function checkSignerCertificate(signer: X509Certificate, time: Date): void {
  const fields = fieldsOf(signer);
  const purposes = extensionOf(fields, OID.extendedKeyUsage);
  const usage = extensionOf(fields, OID.keyUsage)?.parsedValue;
  const onlyStamps = purposes?.parsedValue instanceof ExtKeyUsage && purposes.parsedValue.keyPurposes.join() === OID.timeStamping;
  const maySign = !(usage instanceof BitString) || ((usage.valueBlock.valueHexView[0] ?? 0) & SIGNING_USAGE_BITS) !== 0;
  if (!purposes?.critical || !onlyStamps || !maySign) {
    throw new TimestampFault("unfit_certificate", `The certificate of ${nameOf(signer)} is not one for timestamps.`);
  }
  if (!usableAt(fields, time)) {
    const why = "was not valid at the token's time, or has a critical extension that is not supported";
    throw new TimestampFault("unfit_certificate", `The certificate of ${nameOf(signer)} ${why}.`);
  }
}

function issued(issuer: X509Certificate, subject: X509Certificate, issuersBelow: number, time: Date): boolean {
  if (!issuer.ca || !subject.checkIssued(issuer) || !subject.verify(issuer.publicKey)) return false;
  const fields = fieldsOf(issuer);
  const constraints = extensionOf(fields, OID.basicConstraints)?.parsedValue;
  const limit = constraints instanceof BasicConstraints ? constraints.pathLenConstraint : undefined;
  const purposes = extensionOf(fields, OID.extendedKeyUsage)?.parsedValue;
  const mayStamp =
    !(purposes instanceof ExtKeyUsage) || purposes.keyPurposes.some((id) => id === OID.timeStamping || id === OID.anyPurpose);
  return mayStamp && (typeof limit !== "number" || issuersBelow <= limit) && usableAt(fields, time);
}

/** Breadth first, so that each certificate is tried once, at its shortest distance from the signer. */
export function checkChain(signer: X509Certificate, carried: X509Certificate[], trusted: X509Certificate[], time: Date): void {
  const anchors = new Set(trusted.map(({ fingerprint256 }) => fingerprint256));
  const unused = new Set([...trusted, ...carried]);
  let level = [signer];
  for (let issuersBelow = 0; level.length > 0; issuersBelow++) {
    if (level.some(({ fingerprint256 }) => anchors.has(fingerprint256))) return;
    const subjects = level;
    level = [...unused].filter((issuer) => subjects.some((subject) => issued(issuer, subject, issuersBelow, time)));
    for (const issuer of level) unused.delete(issuer);
  }
  throw new TimestampFault("untrusted_signer", `No valid chain leads from ${nameOf(signer)} to a trusted certificate.`);
}

/** A certificate file as PEM. Authorities publish DER too, and Windows may save text as UTF-16. */
export function pemOfFile(bytes: Buffer, place: string): string {
  try {
    if (!bytes.includes("-----BEGIN")) return new X509Certificate(bytes).toString();
  } catch {
    // Not DER, so reading it as text gives the error.
  }
  return readCertificates(bytes.toString("latin1").replaceAll("\0", ""), place).join("");
}
