import { z } from "zod";
import { labelSchema } from "@/lib/core/names";

export const PROVIDERS = ["anthropic", "deepseek", "openai-compatible"] as const;
export type Provider = (typeof PROVIDERS)[number];

/** Addresses are shown in reports and errors, so they hold no credentials. */
export const addressSchema = z
  .url({ protocol: /^https?$/, error: "expected an http or https address", abort: true })
  .max(2000)
  .refine((url) => !new URL(url).username && !new URL(url).password, "must not hold a user name or password");

/** Which model to call. Its key is never part of this: it comes from the environment. */
export const modelChoiceSchema = z
  .strictObject({ provider: z.enum(PROVIDERS), model: labelSchema, baseUrl: addressSchema.optional() })
  .refine(({ provider, baseUrl }) => provider !== "openai-compatible" || baseUrl !== undefined, {
    path: ["baseUrl"],
    message: "is needed for an OpenAI-compatible provider",
  })
  // A provider's key goes only where the environment says, so that whoever fills in a form cannot collect it.
  .refine(({ provider, baseUrl }) => provider === "openai-compatible" || baseUrl === undefined, {
    path: ["baseUrl"],
    message: "is only for an OpenAI-compatible provider; set ANTHROPIC_BASE_URL or DEEPSEEK_BASE_URL to move the others",
  });
export type ModelChoice = z.output<typeof modelChoiceSchema>;
