import { InvalidArgumentError } from "commander";
import { parseInput, refusal } from "@/lib/core/errors";
import { noteSchema } from "@/lib/core/messages/decisions";
import { PROVIDERS } from "@/lib/features/research/models/choice";

export const parseNote = (note?: string): string | undefined => parseInput(noteSchema.optional(), note, "--note");

/** What is not a number, a blank included, becomes NaN, for the schema to refuse. */
export const numberOf = (flag?: string): number | undefined =>
  flag === undefined ? undefined : Number(flag.trim() || Number.NaN);

/** Gathers an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const MAX_PORT = 65_535;

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_PORT)
    throw new InvalidArgumentError(`Expected a whole number from 0 to ${MAX_PORT}.`);
  return Number(text);
}

export function modelOf({ model, baseUrl }: { model?: string; baseUrl?: string }): object | undefined {
  if (model === undefined && baseUrl === undefined) return undefined;
  const [provider, ...name] = (model ?? "").split("/");
  if (!PROVIDERS.some((known) => known === provider) || name.length === 0)
    throw refusal("invalid_input", `--model: expected PROVIDER/NAME, where PROVIDER is one of ${PROVIDERS.join(", ")}.`);
  return { provider, model: name.join("/"), baseUrl };
}
