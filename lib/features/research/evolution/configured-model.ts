import { parseInput } from "@/lib/core/errors";
import type { Environment } from "@/lib/venues/common/environment";
import { type ModelChoice, modelChoiceSchema } from "../models/choice";

/** The model behind the MCP tools. The server's owner picks it, never the caller, and a key alone does not turn it on. */
export function configuredModel(env: Environment): ModelChoice | undefined {
  const name = env.COUNTERSIGN_EVOLUTION_MODEL?.trim();
  if (!name) return undefined;
  const [provider, ...model] = name.split("/");
  const choice = { provider, model: model.join("/"), baseUrl: env.COUNTERSIGN_EVOLUTION_MODEL_URL || undefined };
  return parseInput(modelChoiceSchema, choice, "COUNTERSIGN_EVOLUTION_MODEL (PROVIDER/MODEL)");
}
