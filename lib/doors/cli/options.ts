import { parseInput } from "@/lib/core/errors";

export async function parseNote(note: string | undefined): Promise<string | undefined> {
  const { noteSchema } = await import("@/lib/core/messages");
  return parseInput(noteSchema.optional(), note, "--note");
}

/** Gathers an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
