import type { Command } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";
import { addBacktest } from "./backtest";
import { addBars } from "./bars";
import { addEvolve } from "./evolve";
import { addReplay } from "./replay";
import { addRuns } from "./runs";

/** One line per subcommand's file, in the order of `--help`. */
const SUBCOMMANDS: ((research: Command, cli: Cli) => void)[] = [addBars, addBacktest, addEvolve, addReplay, addRuns];

export function register(program: Command, cli: Cli): void {
  const research = program.command("research").description("backtest and evolve strategies, and replay bars to a model");
  for (const add of SUBCOMMANDS) add(research, cli);
}
