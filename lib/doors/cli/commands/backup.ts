import type { Command } from "commander";
import type { Cli } from "../common/context";

export function register(program: Command, cli: Cli): void {
  program
    .command("backup <file>")
    .description("copy the database to a new file, also while the server runs")
    .action(async (file: string) => {
      const [{ backupDatabase }, { withDatabase }] = await Promise.all([
        import("@/db/backup"),
        import("../common/with-database"),
      ]);
      const backup = await withDatabase(cli, { readOnly: true, ifOlder: "read" }, (db) => backupDatabase(db, file));
      cli.report({ json: backup, text: `Wrote ${backup.file} (${backup.bytes.toLocaleString("en-US")} bytes).` });
    });
}
