import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { describeStop } from "@/lib/core/closing/wording";
import type { Stop } from "@/lib/core/state/stops";
import { resume } from "@/lib/gate/operate/halt";
import type { Cli } from "../common/context";
import { parseNote } from "../common/options";

function describeStanding(stop: Stop): string {
  const { until, group, account } = stop;
  const end = until ? `It ends at ${until}.` : `To lift it: countersign resume ${group === null ? account : `--group ${group}`}`;
  return `  ${describeStop(stop)}. ${end}`;
}

export function define(command: Command, cli: Cli): void {
  command
    .option("--group <name>", "resume a group, in place of an account")
    .option("--note <text>", "why, for the record")
    .action(async (account: string | undefined, { group, note }: { group?: string; note?: string }) => {
      const request = { account, group, note: parseNote(note) };
      const { accounts, stillStopped } = await cli.withDesk(({ gate }) => resume(gate, COMMAND_LINE, request));
      const lines = [
        `Resumed${group === undefined ? "" : ` the group ${group}`}: ${accounts.join(", ") || "no account"}.`,
        ...(stillStopped ? ["Entries are still rejected where these apply:", ...stillStopped.map(describeStanding)] : []),
      ];
      cli.report({ json: { accounts, group, stillStopped }, text: lines.join("\n") });
    });
}
