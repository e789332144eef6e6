import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { Email } from "@/lib/features/access/credentials";
import { passwordLink } from "@/lib/features/access/passwords";
import { addUser, listUsers, resetPassword, type SignInGrant, userAccessSchema } from "@/lib/features/access/users";
import type { Cli } from "../common/context";
import { collect } from "../common/options";
import { table } from "../common/terminal";

interface PasswordOption {
  passwordStdin?: boolean;
}

const STDIN_HELP = "read the password from standard input, and print no link";

async function givenPassword({ passwordStdin }: PasswordOption): Promise<string | undefined> {
  if (!passwordStdin) return undefined;
  if (process.stdin.isTTY)
    throw refusal("invalid_input", "--password-stdin: pipe the password in, or leave this out to get a link.");
  const password = (await text(process.stdin)).replace(/[\r\n]+$/, "");
  // A browser's password field cannot hold a line break, so such a password could never be used.
  if (/[\r\n]/.test(password)) throw refusal("invalid_input", "--password-stdin: expected one line.");
  return password;
}

async function reportWayIn(cli: Cli, { email, token }: SignInGrant): Promise<void> {
  const link = token && passwordLink(cli.config().publicUrl, token);
  if (link) cli.note(`With this link ${email} chooses a password. It works once, within 24 hours.`);
  cli.report({ json: { email, link }, text: link ?? `${email} can sign in with that password.` });
}

async function add(cli: Cli, email: string, options: PasswordOption & { role: string; account?: string[] }): Promise<void> {
  const request = parseInput(userAccessSchema, { email, role: options.role, accounts: options.account });
  const password = await givenPassword(options);
  await reportWayIn(cli, await cli.withDesk(({ gate }) => addUser(gate, COMMAND_LINE, request, password)));
}

async function reset(cli: Cli, address: string, options: PasswordOption): Promise<void> {
  const email = parseInput(Email, address, "email");
  const password = await givenPassword(options);
  await reportWayIn(cli, await cli.withDesk(({ gate }) => resetPassword(gate, COMMAND_LINE, email, password)));
}

async function list(cli: Cli): Promise<void> {
  const users = await cli.withDesk(({ db }) => listUsers(db, COMMAND_LINE));
  const rows = users.map((user) => [user.email, user.role, user.accounts?.join(", ") ?? "(all)", user.status, user.addedAt]);
  const header = ["Email", "Role", "Accounts", "Status", "Added"];
  cli.report({
    json: { users },
    text: rows.length > 0 ? table(header, rows) : 'No users yet. "countersign user add" makes one.',
  });
}

export function define(user: Command, cli: Cli): void {
  user
    .command("add <email>")
    .description("add a user and print a one-time link")
    .requiredOption("--role <role>", "admin, operator, reviewer or analyst")
    .option("--account <id>", "an account that they reach; repeat for more (default: all)", collect)
    .option("--password-stdin", STDIN_HELP)
    .action((email: string, options) => add(cli, email, options));
  user
    .command("reset <email>")
    .description("end a user's password and sessions, and print a one-time link")
    .option("--password-stdin", STDIN_HELP)
    .action((email: string, options) => reset(cli, email, options));
  user
    .command("list")
    .description("list the users")
    .action(() => list(cli));
}
