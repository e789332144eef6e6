import { Command, CommanderError } from "commander";
import { type ErrorData, errorData, statusOf } from "@/lib/core/errors";
import manifest from "@/package.json";
import { addCommands } from "./commands";
import { createCli, EXIT, type Terminal } from "./common/context";

function asksForJson(args: readonly string[]): boolean {
  const endOfOptions = args.indexOf("--");
  return (endOfOptions < 0 ? args : args.slice(0, endOfOptions)).includes("--json");
}

/** No option before the command takes a value, so the command is the first word, or the one after `help`. */
function commandNamedIn(args: readonly string[]): string | undefined {
  const [first, second] = args.filter((arg) => !arg.startsWith("-"));
  return first === "help" ? second : first;
}

function failureOf(error: unknown): ErrorData {
  if (!(error instanceof CommanderError)) return errorData(error);
  const message = error.code === "commander.help" ? "Name a command." : error.message.replace(/^error: /, "");
  return { code: "invalid_input", message };
}

/** Runs one command and gives its exit status. */
export async function runCli(args: readonly string[], terminal: Terminal): Promise<number> {
  const wantsJson = asksForJson(args);
  const cli = createCli(terminal, wantsJson);
  let help = "";
  const program = new Command("countersign")
    .description("The gate between an AI trading agent and its broker.")
    .version(manifest.version)
    .option("--json", "print one JSON document on standard output")
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => {
        help += text;
      },
      writeErr: cli.note,
      outputError: () => {},
      getOutHasColors: () => false,
      getErrHasColors: () => false,
    });

  try {
    await addCommands(program, cli, (name) => name === commandNamedIn(args));
    await program.parseAsync(args, { from: "user" });
    return cli.exitStatus();
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) {
      cli.report({ json: error.code === "commander.version" ? { version: manifest.version } : { help }, text: help });
      return EXIT.done;
    }
    const failure = failureOf(error);
    if (wantsJson) cli.report({ json: { error: failure }, text: failure.message });
    else cli.note(`error: ${failure.message}`);
    // What would be a 5xx over HTTP is no fault of the input.
    return statusOf(failure) < 500 ? EXIT.badInput : EXIT.checkFailed;
  }
}
