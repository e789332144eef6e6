import { z } from "zod";
import { proseSchema } from "@/lib/core/names";

/** Well inside what a server action may carry. */
export const MAX_OWN_SCENARIO_BYTES = 256 * 1024;
export const OWN_SCENARIO_TOO_LARGE = "The console takes at most 256 KiB. Run a larger file with `countersign fixtures run`.";

export const fixtureChoiceSchema = z.discriminatedUnion("run", [
  z.strictObject({ run: z.literal("all") }),
  z.strictObject({ run: z.literal("checklist") }),
  z.strictObject({ run: z.literal("one"), id: z.string().max(1000) }),
  z.strictObject({
    run: z.literal("own"),
    name: proseSchema(255).min(1),
    yaml: z.string().max(MAX_OWN_SCENARIO_BYTES, OWN_SCENARIO_TOO_LARGE),
  }),
]);
export type FixtureChoice = z.output<typeof fixtureChoiceSchema>;
