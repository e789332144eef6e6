import type { Command } from "commander";
import type { Cli } from "@/lib/doors/cli/common/context";
import { addBundle } from "./bundle";
import { addCheckpoint } from "./checkpoint";
import { addCompleteness } from "./completeness";
import { addExport } from "./export";
import { addKey } from "./key";
import { addPublish } from "./publish";
import { addRotate } from "./rotate";
import { addTimestamps } from "./timestamps";
import { addVerify } from "./verify";

/** One line per subcommand's file, in the order of `--help`. */
const SUBCOMMANDS: ((audit: Command, cli: Cli) => void)[] = [
  addExport,
  addVerify,
  addBundle,
  addCheckpoint,
  addKey,
  addRotate,
  addPublish,
  addTimestamps,
  addCompleteness,
];

export function register(program: Command, cli: Cli): void {
  const audit = program.command("audit").description("sign, export and verify the record");
  for (const add of SUBCOMMANDS) add(audit, cli);
}
