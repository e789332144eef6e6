import { Command, CommanderError } from "commander";
import { ERROR_STATUS, isRefusal, messageOf } from "@/lib/core/errors";
import manifest from "@/package.json";
import { registerCommands } from "./commands";
import { createCli, EXIT, type Terminal } from "./common/context";

interface Failure {
  code: string;
  message: string;
  status: number;
}

function asksForJson(args: readonly string[]): boolean {
  const endOfOptions = args.indexOf("--");
  return (endOfOptions < 0 ? args : args.slice(0, endOfOptions)).includes("--json");
}

function failureOf(error: unknown): Failure {
  if (error instanceof CommanderError) {
    const message = error.code === "commander.help" ? "Name a command." : error.message.replace(/^error: /, "");
    return { code: "invalid_input", message, status: EXIT.badInput };
  }
  if (!isRefusal(error)) return { code: "internal_error", message: messageOf(error), status: EXIT.checkFailed };
  // What would be a 5xx over HTTP is no fault of the input.
  return { code: error.code, message: error.message, status: ERROR_STATUS[error.code] < 500 ? EXIT.badInput : EXIT.checkFailed };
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
    await registerCommands(program, cli);
    await program.parseAsync(args, { from: "user" });
    return cli.exitStatus();
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) {
      cli.report({ json: error.code === "commander.version" ? { version: manifest.version } : { help }, text: help });
      return EXIT.done;
    }
    const { code, message, status } = failureOf(error);
    if (wantsJson) cli.report({ json: { error: { code, message } }, text: message });
    else cli.note(`error: ${message}`);
    return status;
  }
}
