import { createPublicKey, generateKeyPairSync, type KeyObject, sign, verify } from "node:crypto";
import { messageOf, refusal } from "@/lib/core/errors";
import { canonicalJson, sha256 } from "@/lib/core/hash";
import type { Checkpoint, CheckpointBody, InclusionProof, PublicKeyRecord } from "./format";
import { verifyInclusion } from "./merkle";

export interface SigningKey {
  keyId: string;
  /** SPKI, as PEM. */
  publicKey: string;
  privateKey: KeyObject;
}

function parsePublicKey(pem: string): KeyObject {
  try {
    const key = createPublicKey(pem);
    if (key.asymmetricKeyType !== "ed25519") throw new Error(`it is of the type ${key.asymmetricKeyType}`);
    return key;
  } catch (error) {
    throw refusal("invalid_input", `Expected an Ed25519 public key as PEM (${messageOf(error)}).`, error);
  }
}

/** Refuses anything but an Ed25519 key. */
export function keyIdOf(publicKey: string): string {
  return sha256(Buffer.from(parsePublicKey(publicKey).export({ format: "jwk" }).x ?? "", "base64url"));
}

export function signingKeyOf(privateKey: KeyObject): SigningKey {
  const publicKey = createPublicKey(privateKey).export({ type: "spki", format: "pem" }).toString();
  return { keyId: keyIdOf(publicKey), publicKey, privateKey };
}

export const generateSigningKey = (): SigningKey => signingKeyOf(generateKeyPairSync("ed25519").privateKey);

const signText = (text: string, key: SigningKey): string => sign(null, Buffer.from(text), key.privateKey).toString("base64");

function isSignedBy(text: string, signed: { keyId: string; signature: string }, publicKey: string): boolean {
  try {
    const signature = Buffer.from(signed.signature, "base64");
    // Node reads base64 leniently, which would let a changed character pass.
    if (signature.toString("base64") !== signed.signature || keyIdOf(publicKey) !== signed.keyId) return false;
    return verify(null, Buffer.from(text), publicKey, signature);
  } catch {
    return false;
  }
}

/** The text that is signed: the RFC 8785 form of everything but `signature`. */
export function signedText({ signature: _, ...body }: CheckpointBody & { signature?: string }): string {
  return canonicalJson(body);
}

export function signCheckpoint(fields: Omit<CheckpointBody, "v" | "keyId">, key: SigningKey): Checkpoint {
  const body: CheckpointBody = { ...fields, v: 1, keyId: key.keyId };
  return { ...body, signature: signText(signedText(body), key) };
}

/** False, too, if the key is not the one that the checkpoint names, or is no key at all. */
export const verifyCheckpoint = (checkpoint: Checkpoint, publicKey: string): boolean =>
  isSignedBy(signedText(checkpoint), checkpoint, publicKey);

/** The old key signs the new key's id: its 64 hex characters, as text. */
export function endorse({ keyId, publicKey }: Pick<SigningKey, "keyId" | "publicKey">, old: SigningKey): PublicKeyRecord {
  return { keyId, publicKey, endorsedBy: { keyId: old.keyId, signature: signText(keyId, old) } };
}

export function isKeyOfItsId({ keyId, publicKey }: PublicKeyRecord): boolean {
  try {
    return keyIdOf(publicKey) === keyId;
  } catch {
    return false;
  }
}

export function verifyEndorsement(record: PublicKeyRecord, oldPublicKey: string): boolean {
  return record.endorsedBy !== undefined && isKeyOfItsId(record) && isSignedBy(record.keyId, record.endorsedBy, oldPublicKey);
}

/** Whether the proof places an event with this hash in the checkpoint's tree. It does not check the signature. */
export function verifyProof(eventHash: string, proof: InclusionProof, { seq, firstSeq, root }: Checkpoint): boolean {
  const inclusion = { leaf: eventHash, index: proof.eventSeq - firstSeq, size: seq - firstSeq + 1, path: proof.path };
  return proof.checkpointSeq === seq && verifyInclusion(inclusion, root);
}
