import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import type { Cli } from "../common/context";
import { chooseAccount } from "./report";

interface ReflectOptions {
  account?: string;
  period?: string;
  date?: string;
  timezone?: string;
}

async function run(
  cli: Cli,
  argument: string | undefined,
  { account: option, period, date, timezone }: ReflectOptions,
): Promise<void> {
  if (argument && option && argument !== option)
    throw refusal("invalid_input", "--account: it differs from the account named before it.");
  const [{ reflectionParamsSchema }, { readReflections }, { METHOD, periodLabel }, { reflectionText }] = await Promise.all([
    import("@/lib/features/memory/reflection/params"),
    import("@/lib/features/memory/reflection/read-reflections"),
    import("@/lib/features/memory/reflection/wording"),
    import("../common/reflection-text"),
  ]);
  const when = parseInput(reflectionParamsSchema.omit({ account: true }), { period, date, timezone });
  const { account, view } = await cli.withDesk(async ({ store: { db } }) => {
    const chosen = await chooseAccount(db, argument ?? option);
    return { account: chosen, view: await readReflections(db, COMMAND_LINE, { ...when, account: chosen }) };
  });
  if (!view) {
    const json = { account, period: null, reflections: [], earlier: null, later: null, gaps: [] };
    return cli.report({ json, text: `${account} has no closed trade yet.` });
  }
  const body =
    view.reflections.length > 0
      ? [...view.reflections.map(reflectionText), METHOD]
      : [`No trade closed in this period. For one that has a trade, give --date ${view.earlier ?? view.later}.`];
  const title = `The ${view.period.kind} reflection for ${account}, ${periodLabel(view.period)}`;
  cli.report({ json: { account, ...view }, text: [title, ...view.gaps.map((gap) => `Gap: ${gap}`), ...body].join("\n\n") });
}

export function register(program: Command, cli: Cli): void {
  program
    .command("reflect [account]")
    .description("review a day, week or month: drift in behaviour, decay of strategies, and mistakes")
    .option("--account <id>", "the same as the argument; needed only when several accounts have closed trades")
    .option("--period <period>", "daily, weekly or monthly (default: weekly)")
    .option("--date <day>", "any day of the period, such as 2026-03-02 (default: that of the latest closed trade)")
    .option("--timezone <zone>", "where days start (default: UTC)")
    .action((account: string | undefined, options: ReflectOptions) => run(cli, account, options));
}
