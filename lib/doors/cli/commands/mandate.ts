import type { Command } from "commander";
import { stringify } from "yaml";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { starterMandate } from "@/lib/core/mandate/file";
import { symbolSchema } from "@/lib/core/names";
import type { Cli } from "../common/context";
import { readMandateFile, writeNewFile } from "../common/files";
import { loadAccount } from "../common/load-account";
import { collect, parseNote } from "../common/options";

async function init(cli: Cli, file: string | undefined, symbols: string[] | undefined): Promise<void> {
  const yaml = starterMandate(symbols?.map((symbol) => parseInput(symbolSchema, symbol, "--symbol")));
  if (file !== undefined) await writeNewFile(file, yaml);
  cli.report({ json: { file: file ?? null, yaml }, text: file === undefined ? yaml : `Wrote a starter mandate to ${file}.` });
}

async function set(cli: Cli, account: string, file: string, note: string | undefined): Promise<void> {
  // Loaded on demand, since `mandate init` needs no gate.
  const { setMandate } = await import("@/lib/gate/accounts/set-mandate");
  const request = { account, mandate: await readMandateFile(file), note: parseNote(note) };
  const { version, warnings } = await cli.withDesk(({ gate }) => setMandate(gate, COMMAND_LINE, request));
  for (const warning of warnings) cli.note(`warning: ${warning}`);
  cli.report({ json: { version, warnings }, text: `Version ${version} of the mandate of ${account} is in force.` });
}

async function show(cli: Cli, account: string): Promise<void> {
  const { version, at, rules } = (await cli.withDesk((desk) => loadAccount(desk, account))).mandate;
  cli.report({
    json: { account, version, at, mandate: rules },
    text: `# ${account}, version ${version}, set ${at}\n${stringify(rules)}`,
  });
}

export function define(mandate: Command, cli: Cli): void {
  mandate
    .command("init [file]")
    .description("print a starter mandate, or write it to a new file")
    .option("--symbol <symbol>", "a symbol that it allows; repeat for more", collect)
    .action((file: string | undefined, options: { symbol?: string[] }) => init(cli, file, options.symbol));
  mandate
    .command("set <account> <file>")
    .description("put a new version in force")
    .option("--note <text>", "why, for the record")
    .action((account: string, file: string, options: { note?: string }) => set(cli, account, file, options.note));
  mandate
    .command("show <account>")
    .description("print the version in force, with its defaults")
    .action((account: string) => show(cli, account));
}
