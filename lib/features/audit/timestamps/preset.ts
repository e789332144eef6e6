import { X509Certificate } from "node:crypto";
import { rootCertificates } from "node:tls";
import { refusal } from "@/lib/core/errors";
import { nameOf } from "./certificates";
import type { Authority } from "./request-token";

/** Plain HTTP is usual for an authority: the request is a hash, and the answer is signed. */
export const PRESET = { name: "DigiCert", url: "http://timestamp.digicert.com", root: "DigiCert Trusted Root G4" } as const;

/** Its root comes from Node's own list, so that nothing is downloaded or trusted on first use. */
export function presetAuthority(): Authority {
  const root = rootCertificates.map((pem) => new X509Certificate(pem)).find((each) => nameOf(each) === PRESET.root);
  if (!root) throw refusal("not_found", `This Node.js does not carry ${PRESET.root}. Give an authority's URL and certificate.`);
  return { url: PRESET.url, certificates: root.toString() };
}
