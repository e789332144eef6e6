import { z } from "zod";
import { readContent } from "@/db/contents";
import type { Database } from "@/db/database";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { ModelRecord } from "@/lib/core/events/events";
import { labelSchema } from "@/lib/core/names";
import { requireReadableDecision } from "./readable-decision";

const MODEL_PARTS = ["params", "prompt", "reasoning", "response"] as const;
type ModelPartName = (typeof MODEL_PARTS)[number];

const INLINE_CHARACTERS = 2000;
const OPENING_CHARACTERS = 400;
export const PIECE_CHARACTERS = 20_000;

export const modelPartSchema = z.strictObject({ id: labelSchema, part: z.enum(MODEL_PARTS) });
export const modelPieceSchema = modelPartSchema.extend({ piece: z.number().int().min(0) });

export interface ModelText {
  part: ModelPartName;
  hash: string;
  bytes: number;
  /** All of a short text, or how a long one begins. */
  opening: string;
  /** Zero when the opening is all of it. */
  pieces: number;
}

async function textOf(db: Database, hash: string): Promise<string> {
  const value = await readContent<unknown>(db, hash);
  if (typeof value === "string") return value;
  // Indenting deeply nested JSON multiplies its size.
  const compact = JSON.stringify(value);
  return compact.length > INLINE_CHARACTERS ? compact : JSON.stringify(value, null, 2);
}

/** Never cuts a surrogate pair in two. */
function cut(text: string, from: number, to: number): string {
  const whole = (index: number): number => ((text.codePointAt(index - 1) ?? 0) > 0xffff ? index + 1 : index);
  return text.slice(whole(from), whole(to));
}

export async function outlineModel(db: Database, model: ModelRecord | undefined): Promise<ModelText[]> {
  const texts: ModelText[] = [];
  for (const part of MODEL_PARTS) {
    const hash = model?.[part];
    if (!hash) continue;
    const text = await textOf(db, hash);
    const long = text.length > INLINE_CHARACTERS;
    texts.push({
      part,
      hash,
      bytes: Buffer.byteLength(text),
      opening: long ? cut(text, 0, OPENING_CHARACTERS) : text,
      pieces: long ? Math.ceil(text.length / PIECE_CHARACTERS) : 0,
    });
  }
  return texts;
}

/** Content is named by decision and part, never by hash, so that reach over the account decides who reads it. */
export async function readModelText(db: Database, actor: Actor, { id, part }: z.output<typeof modelPartSchema>): Promise<string> {
  const hash = (await requireReadableDecision(db, actor, id)).proposed.model?.[part];
  if (!hash) throw refusal("not_found", `part: this decision has no ${part}.`);
  return textOf(db, hash);
}

export async function readModelPiece(
  db: Database,
  actor: Actor,
  { piece, ...where }: z.output<typeof modelPieceSchema>,
): Promise<string> {
  const text = await readModelText(db, actor, where);
  const from = piece * PIECE_CHARACTERS;
  if (piece > 0 && from >= text.length) throw refusal("not_found", `piece: the ${where.part} does not have that many pieces.`);
  return cut(text, from, from + PIECE_CHARACTERS);
}
