import { type Command, Option } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readMandateFile } from "@/lib/doors/cli/common/read-mandate-file";
import { PROVIDERS } from "@/lib/features/research/models/choice";
import { modelOf } from "./evolve";
import { barsOf, type DataFlags, numberOf, performHere, withDataOptions } from "./run-options";

interface ReplayFlags extends DataFlags {
  model: string;
  baseUrl?: string;
  mandate?: string;
  cash?: string;
  step?: string;
  window?: string;
  every?: string;
  memory?: string;
  mask?: boolean;
  maxCalls?: string;
  maxTokens?: string;
}

async function run(cli: Cli, file: string | undefined, flags: ReplayFlags): Promise<void> {
  const { cash, feeBps, slippageBps, step, memory, mask } = flags;
  const settings = {
    ...{ cash, feeBps, slippageBps, step, memory, mask },
    model: modelOf(flags),
    mandate: flags.mandate === undefined ? undefined : await readMandateFile(flags.mandate),
    window: numberOf(flags.window),
    every: numberOf(flags.every),
    maxCalls: numberOf(flags.maxCalls),
    maxTokens: numberOf(flags.maxTokens),
  };
  await performHere(cli, { kind: "replay", request: { bars: await barsOf(file, flags), settings } });
}

export function addReplay(research: Command, cli: Cli): void {
  withDataOptions(research.command("replay [file]"))
    .description("show past bars to a model, and put its proposals to the gate")
    .requiredOption("--model <provider/name>", `providers: ${PROVIDERS.join(", ")}`)
    .option("--base-url <url>", "the address of an OpenAI-compatible provider")
    .option("--mandate <file>", "a YAML or JSON mandate (default: long only, limited by cash)")
    .option("--cash <amount>", "in each arm (default: 10000)")
    .option("--step <qty>", "the smallest quantity (default: 0.0001)")
    .option("--window <n>", "bars in each prompt (default: 96)")
    .option("--every <n>", "bars between questions (default: 4)")
    .addOption(new Option("--memory <choice>", "both runs two matched arms (default: off)").choices(["off", "on", "both"]))
    .option("--mask", "hide the symbol, the dates and the price level from the model")
    .option("--max-calls <n>", "over all arms (default: 100)")
    .option("--max-tokens <n>", "input and output, over all arms (default: 1000000)")
    .action((file: string | undefined, flags: ReplayFlags) => run(cli, file, flags));
}
