import type { Command } from "commander";
import { refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { PROVIDERS } from "@/lib/features/research/models/choice";
import { barsOf, costsOf, type DataFlags, numberOf, performHere, withDataOptions } from "./run-options";

interface EvolveFlags extends DataFlags {
  generations?: string;
  population?: string;
  seed?: string;
  model?: string;
  baseUrl?: string;
}

export function modelOf({ model, baseUrl }: Pick<EvolveFlags, "model" | "baseUrl">): object | undefined {
  if (model === undefined && baseUrl === undefined) return undefined;
  const [provider, ...name] = (model ?? "").split("/");
  if (!PROVIDERS.some((known) => known === provider) || name.length === 0)
    throw refusal("invalid_input", `--model: expected PROVIDER/NAME, where PROVIDER is one of ${PROVIDERS.join(", ")}.`);
  return { provider, model: name.join("/"), baseUrl };
}

export function addEvolve(research: Command, cli: Cli): void {
  withDataOptions(research.command("evolve [file]"))
    .description("search for strategies, and test them against luck")
    .option("--generations <n>", "how many rounds")
    .option("--population <n>", "candidates in each round")
    .option("--seed <n>", "of the search")
    .option("--model <provider/name>", `a model proposes the candidates; providers: ${PROVIDERS.join(", ")}`)
    .option("--base-url <url>", "the address of an OpenAI-compatible provider")
    .action(async (file: string | undefined, flags: EvolveFlags) => {
      const settings = {
        generations: numberOf(flags.generations),
        populationSize: numberOf(flags.population),
        seed: numberOf(flags.seed),
        costs: costsOf(flags),
      };
      await performHere(cli, {
        kind: "evolution",
        request: { model: modelOf(flags), bars: await barsOf(file, flags), settings },
      });
    });
}
