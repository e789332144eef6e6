import { Command, Help } from "commander";
import { addCommands } from "@/lib/doors/cli/commands";
import { createCli } from "@/lib/doors/cli/common/context";
import { code, linkTo, page, prose, table } from "./markdown";

const help = new Help();

const nameOf = (command: Command): string => (command.parent?.parent ? `${nameOf(command.parent)} ` : "") + command.name();

/** Commander lists its own `help` among the visible commands, but not among `commands`. */
function commandsUnder(parent: Command): Command[] {
  const visible = help.visibleCommands(parent).filter((command) => parent.commands.includes(command));
  return visible.flatMap((command) => [command, ...commandsUnder(command)]);
}

function sectionOf(command: Command): string[] {
  const options = command.options.filter((option) => !option.hidden);
  const rows = [
    ...help.visibleArguments(command).map((argument) => [code(argument.name()), prose(help.argumentDescription(argument))]),
    ...options.map((option) => [
      code(option.flags) + (option.mandatory ? " (required)" : ""),
      prose(help.optionDescription(option)),
    ]),
  ];
  return [
    `${command.parent?.parent ? "###" : "##"} ${nameOf(command)}`,
    prose(command.description()),
    ...(command.commands.length > 0 && rows.length === 0 ? [] : [code(help.commandUsage(command))]),
    ...(rows.length === 0 ? [] : [table(["Argument or option", "Meaning"], rows)]),
  ];
}

export async function cliPage(): Promise<string> {
  const program = new Command("countersign");
  const cli = createCli({ env: { NODE_ENV: "production" }, writeOut: () => {}, writeErr: () => {} }, false);
  await addCommands(program, cli, () => true);
  const commands = commandsUnder(program);
  return page("Commands", [
    `Every command takes ${code("--json")} and ${code("--help")}. [Command line](../run/server.md#the-command-line) covers output and exit status.`,
    commands.flatMap((command) => (command.parent === program ? [linkTo(command.name())] : [])).join(", "),
    ...commands.flatMap(sectionOf),
  ]);
}
