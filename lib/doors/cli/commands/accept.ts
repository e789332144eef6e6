import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { Cli } from "../common/context";

export function register(program: Command, cli: Cli): void {
  program
    .command("accept <account>")
    .description("adopt the venue's figures where they differ from the gate's")
    .action(async (account: string) => {
      const { acceptVenueFigures } = await import("@/lib/gate/operate/accept");
      const { adopted } = await cli.withDesk(({ gate }) => acceptVenueFigures(gate, COMMAND_LINE, account));
      const text =
        adopted.length > 0 ? `Adopted the venue's figures for ${adopted.join(", ")}.` : "There was no difference to adopt.";
      cli.report({ json: { adopted }, text });
    });
}
