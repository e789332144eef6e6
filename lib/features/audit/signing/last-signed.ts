import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { z } from "zod";
import { messageOf, refusal } from "@/lib/core/errors";
import type { Checkpoint } from "./format";
import { replaceFile } from "./replace-file";

const SignedHead = z.object({ seq: z.int().min(1), head: z.string(), firstSeq: z.int().min(1), root: z.string() });
export type SignedHead = z.output<typeof SignedHead>;

/** Remembers the newest checkpoint outside the database, so that the key never signs a log that was rewritten since. */
export interface LastSignedFile {
  readonly place: string;
  last(): Promise<SignedHead | null>;
  keep(checkpoint: Checkpoint): Promise<void>;
}

export const NO_LAST_SIGNED_FILE: LastSignedFile = { place: "nowhere", last: async () => null, keep: async () => undefined };

export function openLastSignedFile(file: string): LastSignedFile {
  async function last(): Promise<SignedHead | null> {
    if (!existsSync(file)) return null;
    try {
      return SignedHead.parse(JSON.parse(await readFile(file, "utf8")));
    } catch (error) {
      const reason = error instanceof z.ZodError ? "it is not a checkpoint" : messageOf(error);
      throw refusal("invalid_input", `${file} is damaged (${reason}). Run "audit verify", then move the file away.`, error);
    }
  }
  return {
    place: file,
    last,
    async keep(checkpoint) {
      if (checkpoint.seq > ((await last())?.seq ?? 0)) await replaceFile(file, `${JSON.stringify(checkpoint)}\n`);
    },
  };
}
