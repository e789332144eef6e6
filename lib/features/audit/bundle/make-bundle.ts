import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { messageOf, type Refusal, refusal } from "@/lib/core/errors";
import { requireReadableDecision } from "@/lib/features/decisions";
import { exportLines } from "../export/export";
import type { Checkpoint } from "../signing/format";
import { verifyExport } from "../verify/verify-export";
import { drawBundle, MAX_BUNDLE_BYTES } from "./page";

const tooLarge = (): Refusal =>
  refusal("too_large", `This decision's bundle would be over ${MAX_BUNDLE_BYTES} bytes. Use "countersign audit export" instead.`);

const damaged = (cause: string): Refusal =>
  refusal(
    "state_unavailable",
    `No bundle was made: this decision's record does not verify. ${cause} Run "countersign audit verify".`,
  );

/** One decision's evidence, up to the checkpoint, as an HTML file. A record that does not verify gets no bundle. */
export async function makeBundle(db: Database, decisionId: string, checkpoint: Checkpoint): Promise<string> {
  const lines: string[] = [];
  let characters = 0;
  for await (const line of exportLines(db, checkpoint, { decisionId })) {
    const text = JSON.stringify(line);
    characters += text.length;
    if (characters > MAX_BUNDLE_BYTES) throw tooLarge();
    lines.push(text);
  }
  const { break: fault } = await verifyExport(lines);
  if (fault) throw damaged(fault.message);

  let page: string;
  try {
    page = drawBundle(lines);
  } catch (error) {
    throw damaged(`Its trace is incomplete: ${messageOf(error)}.`);
  }
  if (Buffer.byteLength(page) > MAX_BUNDLE_BYTES) throw tooLarge();
  return page;
}

export const bundleFileName = (decisionId: string): `${string}.html` => `decision-${decisionId}.html`;

/** Asked before a checkpoint is signed, so that a request for what the actor cannot read signs nothing. */
export async function requireDecision(db: Database, actor: Actor, { id }: { id: string }): Promise<void> {
  await requireReadableDecision(db, actor, id);
}

export async function readBundle(
  db: Database,
  actor: Actor,
  { id, checkpoint }: { id: string; checkpoint: Checkpoint },
): Promise<string> {
  await requireReadableDecision(db, actor, id);
  return makeBundle(db, id, checkpoint);
}
