import type { Command } from "commander";
import type { Cli } from "../common/context";

/**
 * One line per command file, in the order of `--help`. Every file here is loaded at each start,
 * so it imports what its action needs inside the action.
 */
const commandFiles = (): Promise<{ register(program: Command, cli: Cli): void }>[] => [
  import("./serve"),
  import("./mcp"),
  import("./proxy"),
  import("./account"),
  import("./mandate"),
  import("./key"),
  import("./user"),
  import("./paper"),
  import("./approve"),
  import("./halt"),
  import("./accept"),
  import("./resolve"),
  import("./call"),
  import("./fixtures"),
  import("./eval"),
  import("./report"),
  import("./reflect"),
  import("./import"),
  import("./sync"),
  import("./replay"),
  import("./validate"),
  import("./research"),
  import("./demo"),
  import("./audit"),
  import("./doctor"),
  import("./backup"),
  import("./restore"),
];

export async function registerCommands(program: Command, cli: Cli): Promise<void> {
  for (const file of await Promise.all(commandFiles())) file.register(program, cli);
}
