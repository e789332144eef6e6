import type { Command } from "commander";
import { backupDatabase } from "@/db/backup";
import type { Cli } from "../common/context";

export function define(command: Command, cli: Cli): void {
  command.action(async (file: string) => {
    const backup = await cli.withDatabase({ readOnly: true, ifOlder: "read" }, (db) => backupDatabase(db, file));
    cli.report({ json: backup, text: `Wrote ${backup.file} (${backup.bytes.toLocaleString("en-US")} bytes).` });
  });
}
