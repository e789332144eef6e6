import type { Command } from "commander";
import type { Cli } from "../../context";
import { addBars } from "./bars";

/** One line per subcommand's file, in the order of `--help`. */
const SUBCOMMANDS: ((research: Command, cli: Cli) => void)[] = [addBars];

export function register(program: Command, cli: Cli): void {
  const research = program.command("research").description("backtest and evolve strategies, and replay bars to a model");
  for (const add of SUBCOMMANDS) add(research, cli);
}
