import type { Command } from "commander";
import { requireWholeGroup } from "@/db/groups";
import { COMMAND_LINE } from "@/lib/core/actor";
import { type DecimalLike, dec, rounded } from "@/lib/core/decimal";
import { parseInput, refusal } from "@/lib/core/errors";
import { grossOf } from "@/lib/core/groups/totals";
import type { GroupSummary } from "@/lib/core/messages/groups";
import { accountIdSchema, groupNameSchema, newGroupNameSchema } from "@/lib/core/names";
import { type GroupLimits, groupLimitsSchema } from "@/lib/core/rules/group-limits";
import { counted } from "@/lib/core/wording";
import { MAX_YAML_BYTES, parseYamlDocument, readSingleDocument } from "@/lib/core/yaml-document";
import { listGroups } from "@/lib/features/fund/group-summary";
import type { Desk } from "@/lib/gate/desk";
import { type GroupChange, membersSchema, setGroup } from "@/lib/gate/groups/set-group";
import type { Cli } from "../common/context";
import { readInputFile } from "../common/files";
import { collect, parseNote } from "../common/options";
import { lines, table } from "../common/terminal";

interface Flags {
  account?: string[];
  add?: string[];
  remove?: string[];
  limits?: string;
  note?: string;
}

async function readLimitsFile(path: string): Promise<GroupLimits> {
  const source = await readInputFile(path, MAX_YAML_BYTES);
  return parseYamlDocument(groupLimitsSchema, readSingleDocument(source, path, "a file of limits", "For no limits, write {}."));
}

const idsIn = (flags: Flags, flag: "account" | "add" | "remove"): string[] | undefined =>
  flags[flag]?.map((id) => parseInput(accountIdSchema, id, `--${flag} ${id}`));

async function save(cli: Cli, changeIn: (desk: Desk) => Promise<GroupChange>): Promise<void> {
  const { group, accounts, limits, version, warnings } = await cli.withDesk(async (desk) => {
    const drafted = await changeIn(desk);
    const change = { ...drafted, accounts: parseInput(membersSchema, drafted.accounts, "accounts") };
    return { ...change, ...(await setGroup(desk.gate, COMMAND_LINE, change)) };
  });
  for (const warning of warnings) cli.note(`warning: ${warning}`);
  cli.report({
    json: { name: group, version, accounts, limits, warnings },
    text: `Version ${version} of the group ${group} is in force, with ${counted(accounts.length, "member")}.`,
  });
}

async function add(cli: Cli, name: string, flags: Flags): Promise<void> {
  const change = {
    group: parseInput(newGroupNameSchema, name, "group"),
    accounts: idsIn(flags, "account") ?? [],
    limits: flags.limits === undefined ? groupLimitsSchema.parse({}) : await readLimitsFile(flags.limits),
    note: parseNote(flags.note),
    expectedVersion: 0,
  };
  await save(cli, async () => change);
}

async function set(cli: Cli, name: string, flags: Flags): Promise<void> {
  parseInput(groupNameSchema, name, "group");
  const [all, added = [], removed = []] = (["account", "add", "remove"] as const).map((flag) => idsIn(flags, flag));
  const movesSome = added.length + removed.length > 0;
  if (!all && !movesSome && flags.limits === undefined)
    throw refusal("invalid_input", "Nothing would change. Give --account, --add, --remove or --limits.");
  if (all && movesSome)
    throw refusal("invalid_input", "--account names all the members, so it cannot go with --add or --remove.");
  const both = added.find((id) => removed.includes(id));
  if (both) throw refusal("invalid_input", `--add and --remove both name ${both}.`);
  const limits = flags.limits === undefined ? undefined : await readLimitsFile(flags.limits);
  const note = parseNote(flags.note);
  await save(cli, async ({ db }) => {
    const { group, members } = await requireWholeGroup(db, COMMAND_LINE, "operate", name);
    const stranger = removed.find((id) => !members.includes(id));
    if (stranger) throw refusal("invalid_input", `--remove: ${stranger} is not a member of ${name}.`);
    const accounts = all ?? [...members.filter((id) => !removed.includes(id)), ...added];
    return { group: name, accounts, limits: limits ?? group.limits, note, expectedVersion: group.version };
  });
}

const MEMBERS_NAMED = 5;

function named(ids: readonly string[]): string {
  const others = ids.length - MEMBERS_NAMED;
  return ids.slice(0, MEMBERS_NAMED).join(", ") + (others > 0 ? ` and ${others} more` : "") || "none";
}

function rowOf({ name, version, accounts, currency, halt, latches, limits, figures }: GroupSummary): string[] {
  const money = (amount?: DecimalLike): string => (amount === undefined ? "" : `${rounded(dec(amount))} ${currency}`);
  const stops = [halt, latches.dailyLoss && "daily loss", latches.drawdown && "drawdown"].filter(Boolean);
  return [
    name,
    `v${version}`,
    named(accounts),
    money(figures?.equity),
    money(figures?.dayResult ?? undefined),
    money(figures ? grossOf(figures) : undefined) + (limits?.maxGrossExposure ? ` of ${limits.maxGrossExposure}` : ""),
    stops.join(", ") || "no",
  ];
}

function caveatsOf({ name, unread, figures }: GroupSummary): string[] {
  const { unpriced = 0, unexplained = 0 } = figures?.doubts ?? {};
  return [
    unread.length > 0 && `${named(unread.map(({ account }) => account))} had no fresh read, so the figures may be out of date.`,
    unpriced > 0 && `${counted(unpriced, "member")} held something that has no current price.`,
    unexplained > 0 && `in ${counted(unexplained, "member")}, a fall of cash with no explanation counts as a loss.`,
  ].flatMap((caveat) => (caveat ? `${name}: ${caveat}` : []));
}

async function list(cli: Cli): Promise<void> {
  const { items: groups } = await cli.withDesk(({ db, gate }) =>
    listGroups(db, COMMAND_LINE, { limit: Number.MAX_SAFE_INTEGER, now: gate.now() }),
  );
  const header = ["Group", "Version", "Members", "Equity", "Day's result", "Gross exposure", "Stopped"];
  cli.report({
    json: { groups },
    text:
      groups.length > 0
        ? lines(table(header, groups.map(rowOf)), ...groups.flatMap(caveatsOf))
        : 'No groups yet. "countersign group add" adds one.',
  });
}

export function define(group: Command, cli: Cli): void {
  group
    .command("add <name>")
    .description("add a group of accounts, with limits on their sum")
    .requiredOption("--account <id>", "a member; repeat for more", collect)
    .option("--limits <file>", "its limits, as YAML or JSON")
    .option("--note <text>", "why, for the record")
    .action((name: string, flags: Flags) => add(cli, name, flags));
  group
    .command("set <name>")
    .description("put a new version in force; what is not given stays as it is")
    .option("--account <id>", "a member, in place of the present ones; repeat for more", collect)
    .option("--add <id>", "an account that joins; repeat for more", collect)
    .option("--remove <id>", "a member that leaves; repeat for more", collect)
    .option("--limits <file>", "YAML or JSON, in place of all its limits")
    .option("--note <text>", "why, for the record")
    .action((name: string, flags: Flags) => set(cli, name, flags));
  group
    .command("list")
    .description("list the groups, with their figures")
    .action(() => list(cli));
}
