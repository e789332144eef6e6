import type { Command } from "commander";
import { messageOf, refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readInputFile } from "@/lib/doors/cli/common/files";
import { barsOf, costsOf, type DataFlags, performHere, withDataOptions } from "./run-options";

const MAX_CANDIDATE_BYTES = 64 * 1024;

async function readCandidate(file: string): Promise<unknown> {
  const { decodeText } = await import("@/lib/core/decode-text");
  const bytes = await readInputFile(file, MAX_CANDIDATE_BYTES);
  try {
    return JSON.parse(decodeText(bytes));
  } catch (error) {
    throw refusal("invalid_input", `${file}: expected a candidate in JSON (${messageOf(error)}).`, error);
  }
}

export function addBacktest(research: Command, cli: Cli): void {
  withDataOptions(research.command("backtest <candidate> [file]"))
    .description("backtest one candidate, which counts as a trial on the data")
    .option("--use-holdout", "test on the holdout too, which spends it")
    .action(async (candidateFile: string, file: string | undefined, flags: DataFlags & { useHoldout?: boolean }) => {
      const candidate = await readCandidate(candidateFile);
      const request = { candidate, bars: await barsOf(file, flags), costs: costsOf(flags), useHoldout: flags.useHoldout };
      await performHere(cli, { kind: "backtest", request });
    });
}
