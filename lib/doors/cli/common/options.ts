import { InvalidArgumentError } from "commander";
import { parseInput } from "@/lib/core/errors";

export async function parseNote(note: string | undefined): Promise<string | undefined> {
  const { noteSchema } = await import("@/lib/core/messages/decisions");
  return parseInput(noteSchema.optional(), note, "--note");
}

/** Gathers an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const MAX_PORT = 65_535;

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_PORT)
    throw new InvalidArgumentError(`Expected a whole number from 0 to ${MAX_PORT}.`);
  return Number(text);
}
