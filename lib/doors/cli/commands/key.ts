import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { sizeInWords } from "@/lib/core/bytes";
import { parseInput } from "@/lib/core/errors";
import { addKey, keyQuotaSchema, listKeysWithUsage, newKeySchema, revokeKey, setKeyQuota } from "@/lib/features/access/keys";
import type { Cli } from "../common/context";
import { collect } from "../common/options";
import { table } from "../common/terminal";

async function add(
  cli: Cli,
  { account, ...options }: { role: string; name?: string; quota?: string; account?: string[] },
): Promise<void> {
  const { role, name, quota } = options;
  const request = parseInput(newKeySchema, { role, name, quota, accounts: account });
  const added = await cli.withDesk(({ gate }) => addKey(gate, COMMAND_LINE, request));
  // The key stands alone on standard output, so that a shell can capture it.
  cli.note(`Added the ${added.role} key ${added.name}. It is shown only this once.`);
  cli.report({ json: added, text: added.key });
}

async function list(cli: Cli): Promise<void> {
  const keys = await cli.withDesk(({ gate }) => listKeysWithUsage(gate, COMMAND_LINE));
  const rows = keys.map((key) => [
    key.name,
    key.id,
    key.role,
    key.accounts?.join(", ") ?? "(all)",
    key.addedAt,
    key.revokedAt ?? "no",
    key.dailyBytes === null ? "no quota" : `${sizeInWords(key.bytesToday)} of ${sizeInWords(key.dailyBytes)}`,
  ]);
  const header = ["Name", "Id", "Role", "Accounts", "Added", "Revoked", "Stored today"];
  cli.report({ json: { keys }, text: rows.length > 0 ? table(header, rows) : 'No keys yet. "countersign key add" makes one.' });
}

async function setQuota(cli: Cli, key: string, quota: string): Promise<void> {
  const request = parseInput(keyQuotaSchema, { key, quota });
  const changed = await cli.withDesk(({ gate }) => setKeyQuota(gate, COMMAND_LINE, request));
  cli.report({ json: changed, text: `The key ${changed.name} may store ${sizeInWords(request.quota)} a day.` });
}

async function revoke(cli: Cli, nameOrId: string): Promise<void> {
  const revoked = await cli.withDesk(({ gate }) => revokeKey(gate, COMMAND_LINE, nameOrId));
  cli.report({ json: revoked, text: `The key ${revoked.name} is revoked.` });
}

export function define(key: Command, cli: Cli): void {
  key
    .command("add")
    .description("make a key and show it once")
    .requiredOption("--role <role>", "agent, operator, analyst or feed")
    .option("--account <id>", "an account that it reaches; repeat for more. An agent key needs one", collect)
    .option("--name <name>", "shown as the agent of its decisions (default: agent-1, agent-2, …)")
    .option("--quota <size>", "how much it may add to the database in a UTC day, such as 500MiB (default: 1GiB)")
    .action((options) => add(cli, options));
  key
    .command("list")
    .description("list the keys and what each has stored today, without their secrets")
    .action(() => list(cli));
  key
    .command("quota <name-or-id> <size>")
    .description("set how much a key may add to the database in a UTC day, such as 500MiB or 2GiB")
    .action((nameOrId: string, size: string) => setQuota(cli, nameOrId, size));
  key
    .command("revoke <name-or-id>")
    .description("end a key at once, in every running server")
    .action((nameOrId: string) => revoke(cli, nameOrId));
}
