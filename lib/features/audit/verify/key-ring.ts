import { isKeyOfItsId, keyIdOf, verifyCheckpoint, verifyEndorsement } from "../signing/checkpoint";
import { AuditError, type Checkpoint, type PublicKeyRecord } from "../signing/format";

const MAX_KEYS = 10_000;

export function untrusted({ seq, keyId }: Checkpoint): AuditError {
  const message = `The checkpoint of event ${seq} is signed with the key ${keyId}, which is neither a trusted key nor endorsed by one.`;
  return new AuditError("untrusted_key", seq, message);
}

/** An export's keys. Trust passes only from an old key to the one that it endorsed: anyone can endorse a key that is not theirs. */
export class KeyRing {
  private readonly publicKeys = new Map<string, string>();
  private readonly trustedIds: Set<string>;

  constructor(trustedKeys: readonly string[]) {
    this.trustedIds = new Set(trustedKeys.map(keyIdOf));
  }

  add(key: PublicKeyRecord): void {
    const { keyId, endorsedBy } = key;
    if (this.publicKeys.size >= MAX_KEYS) throw new Error(`an export has at most ${MAX_KEYS} keys`);
    if (!isKeyOfItsId(key)) throw new AuditError("signature_invalid", null, `The key given as ${keyId} does not have that id.`);
    if (endorsedBy && !verifyEndorsement(key, this.publicKeys.get(endorsedBy.keyId) ?? "")) {
      throw new AuditError("signature_invalid", null, `The key ${endorsedBy.keyId} did not endorse the key ${keyId}.`);
    }
    if (endorsedBy && this.trustedIds.has(endorsedBy.keyId)) this.trustedIds.add(keyId);
    this.publicKeys.set(keyId, key.publicKey);
  }

  /** Requires a good signature. False if trusted keys were given, and none leads to the one that made it. */
  check(checkpoint: Checkpoint): boolean {
    const { seq, keyId } = checkpoint;
    const publicKey = this.publicKeys.get(keyId);
    if (!publicKey || !verifyCheckpoint(checkpoint, publicKey)) {
      const cause = publicKey ? "does not match its signature" : `names the key ${keyId}, which the export lacks`;
      throw new AuditError("signature_invalid", seq, `The checkpoint of event ${seq} ${cause}.`);
    }
    return this.trustedIds.size === 0 || this.trustedIds.has(keyId);
  }
}
