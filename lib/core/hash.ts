import { hash } from "node:crypto";
import canonicalize from "canonicalize";

export const GENESIS_HASH = "0".repeat(64);

export const sha256 = (data: string | Uint8Array): string => hash("sha256", data, "hex");

/** Printable ASCII that JSON does not escape. */
const PLAIN_TEXT = /^[ !#-[\]-~]*$/;
const MAX_PLAIN_DEPTH = 16;

/** The library took 8% of a decision's time, so plain data is spelled here. It still gets whatever is unusual. */
function spell(value: unknown, depth: number): string | undefined {
  if (typeof value === "string" && PLAIN_TEXT.test(value)) return `"${value}"`;
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  if (typeof value !== "object" || depth === MAX_PLAIN_DEPTH || "toJSON" in value) return canonicalize(value);
  let json = "";
  if (Array.isArray(value)) {
    for (const item of value) json += `${json && ","}${spell(item, depth + 1) ?? "null"}`;
    return `[${json}]`;
  }
  for (const key of Object.keys(value).sort()) {
    const member = spell((value as Record<string, unknown>)[key], depth + 1);
    if (member !== undefined) json += `${json && ","}${spell(key, depth)}:${member}`;
  }
  return `{${json}}`;
}

/** The RFC 8785 form of a JSON value. */
export function canonicalJson(value: unknown): string {
  const json = spell(value, 0);
  if (json === undefined) throw new TypeError("The value has no JSON form.");
  return json;
}

export const hashOf = (value: unknown): string => sha256(canonicalJson(value));

/** A JSON value that is stored once, under the SHA-256 of its RFC 8785 form. */
export interface Content {
  hash: string;
  json: string;
}

/** Content that is compressed already, as the database keeps it. */
export interface PackedContent {
  hash: string;
  deflated: Uint8Array;
}

export function contentOf(value: unknown): Content {
  const json = canonicalJson(value);
  return { hash: sha256(json), json };
}
