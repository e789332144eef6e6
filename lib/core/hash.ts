import { hash } from "node:crypto";
import canonicalize from "canonicalize";

export const GENESIS_HASH = "0".repeat(64);

export const sha256 = (data: string | Uint8Array): string => hash("sha256", data, "hex");

/** The RFC 8785 form of a JSON value. */
export function canonicalJson(value: unknown): string {
  const json = canonicalize(value);
  if (json === undefined) throw new TypeError("The value has no JSON form.");
  return json;
}

export const hashOf = (value: unknown): string => sha256(canonicalJson(value));

/** A JSON value that is stored once, under the SHA-256 of its RFC 8785 form. */
export interface Content {
  hash: string;
  json: string;
}

export function contentOf(value: unknown): Content {
  const json = canonicalJson(value);
  return { hash: sha256(json), json };
}
