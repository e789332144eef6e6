import type { z } from "zod";
import { describeProblems, problemsOf, refusal } from "@/lib/core/errors";
import { tradingVenue, type VenueTerms } from "@/lib/venues";
import { settingsSchema } from "@/lib/venues/common/setting-schemas";
import { flagOf, type Setting, type Settings } from "@/lib/venues/common/settings";

export function helpOf({ help, choices, default: fallback }: Setting): string {
  const notes = [choices && `choices: ${choices.join(", ")}`, fallback && `default: ${fallback}`].filter(Boolean);
  return notes.length > 0 ? `${help} (${notes.join("; ")})` : help;
}

/** Parses, or refuses naming each flag at fault. */
export function parseFlags<Schema extends z.ZodType>(schema: Schema, flags: object): z.output<Schema> {
  const result = schema.safeParse(flags);
  if (result.success) return result.data;
  const problems = problemsOf(result.error).map(({ path, message }) => ({ path: [flagOf(String(path[0]))], message }));
  throw refusal("invalid_input", describeProblems(problems));
}

/** A flag of another venue is refused: ignoring `--live` or `--cash` would open something other than what was meant. */
export function parseVenueFlags(venue: string, flags: Record<string, unknown>): VenueTerms {
  const settings: Settings = tradingVenue(venue)?.settings ?? {};
  const stray = Object.keys(flags).find((key) => !(key in settings));
  if (stray) throw refusal("invalid_input", `${flagOf(stray)} does not apply to --venue ${venue}.`);
  const missing = Object.keys(settings).find((key) => settings[key]?.required && flags[key] === undefined);
  if (missing) throw refusal("invalid_input", `${flagOf(missing)} is required with --venue ${venue}.`);
  return { ...parseFlags(settingsSchema(settings), flags), venue } as VenueTerms;
}
