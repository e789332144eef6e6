import { type Command, Option } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { describeLeft } from "@/lib/core/closing/wording";
import { forEachAtOnce } from "@/lib/core/concurrency";
import { HALT_LEVELS, type HaltLevel } from "@/lib/core/world/world";
import { type Closing, readClosing, type ScopeParams } from "@/lib/features/accounts/halts";
import type { Desk } from "@/lib/gate/desk";
import { halt } from "@/lib/gate/operate/halt";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import type { Cli } from "../common/context";
import { parseNote } from "../common/options";
import { table } from "../common/terminal";

const MOST_PASSES = 10;
const PASS_PAUSE_MS = 1000;
const ACCOUNTS_AT_ONCE = 16;

const isMoving = ({ stage, obstacle }: Closing["left"][number]): boolean =>
  obstacle === null && stage !== "retrying" && stage !== "recorded";

/** A close can take several reads, with its stop off meanwhile, and there may be no server to make them. */
async function seeClosesThrough({ gate, db }: Desk, scope: ScopeParams): Promise<Closing> {
  for (let passes = 0; ; passes++) {
    await gate.idle();
    const closing = await readClosing(db, COMMAND_LINE, scope);
    const moving = new Set(closing.left.filter(isMoving).map(({ account }) => account));
    if (moving.size === 0 || passes === MOST_PASSES) return closing;
    await gate.sleep(PASS_PAUSE_MS);
    await forEachAtOnce([...moving], ACCOUNTS_AT_ONCE, (account) => syncAccount(gate, account).catch(gate.onError));
  }
}

function describeClosing({ left, leftCount, unconfirmed }: Closing): string {
  if (leftCount === 0 && unconfirmed.length === 0) return "Nothing is left to close.";
  const rows = left.map((each) => [
    each.account,
    each.symbol,
    each.qty,
    describeLeft(each) + (each.retry ? ` The next try is due at ${each.retry.at}.` : ""),
  ]);
  return [
    leftCount > 0 && table(["Account", "Symbol", "Left", "Why"], rows).trimEnd(),
    leftCount > left.length && `${leftCount - left.length} more are not listed.`,
    unconfirmed.length > 0 && `The venue has not confirmed what is held in: ${unconfirmed.join(", ")}.`,
    "A running server goes on closing until you resume. Without one, run this again.",
  ]
    .filter(Boolean)
    .join("\n");
}

export function define(command: Command, cli: Cli): void {
  const levels = "pause stops entries; full also ends held orders and cancels open entries; flatten also closes every position";
  command
    .option("--group <name>", "halt a group, in place of an account")
    .addOption(new Option("--level <level>", levels).choices(HALT_LEVELS).default("pause"))
    .option("--note <text>", "why, for the record")
    .action(async (account: string | undefined, options: { group?: string; level: HaltLevel; note?: string }) => {
      const { group, level } = options;
      const request = { account, group, level, note: parseNote(options.note) };
      const { accounts, closing } = await cli.withDesk(async (desk) => ({
        ...(await halt(desk.gate, COMMAND_LINE, request)),
        closing: level === "flatten" ? await seeClosesThrough(desk, { account, group }) : null,
      }));
      const halted = `Halted${group === undefined ? "" : ` the group ${group}`} (${level}): ${accounts.join(", ") || "no account"}.`;
      const rest = closing && { left: closing.left, leftCount: closing.leftCount, unconfirmed: closing.unconfirmed };
      cli.report({
        json: { accounts, level, group, ...rest },
        text: closing ? `${halted}\n${describeClosing(closing)}` : halted,
        failed: closing !== null && closing.leftCount + closing.unconfirmed.length > 0,
      });
    });
}
