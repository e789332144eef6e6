import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { acceptVenueFigures } from "@/lib/gate/operate/accept";
import type { Cli } from "../common/context";

export function define(command: Command, cli: Cli): void {
  command.action(async (account: string) => {
    const { adopted } = await cli.withDesk(({ gate }) => acceptVenueFigures(gate, COMMAND_LINE, account));
    const text =
      adopted.length > 0 ? `Adopted the venue's figures for ${adopted.join(", ")}.` : "There was no difference to adopt.";
    cli.report({ json: { adopted }, text });
  });
}
