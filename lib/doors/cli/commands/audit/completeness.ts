import { z } from "zod";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { iso } from "@/lib/core/time";
import type { Cli } from "@/lib/doors/cli/common/context";
import { type CompletenessReport, checkCompleteness } from "@/lib/features/audit/completeness/check-completeness";
import { type CompletenessGap, GAP_WORDING } from "@/lib/features/audit/completeness/find-gaps";

const optionsSchema = z.object({
  from: z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], "expected a day such as 2026-03-02, or a time with its zone")
    .transform((spelling) => iso(Date.parse(spelling)))
    .optional(),
});

function describeGap({ kind, id, at, symbol, side, qty, price, seq }: CompletenessGap): string {
  const places = [at, id && `venue id ${id}`, seq && `event ${seq}`].filter(Boolean).join(", ");
  return `  ${GAP_WORDING[kind]}: ${side} ${qty} ${symbol}${price ? ` at ${price}` : ""} (${places})`;
}

function describe({ account, evidence, from, message, gaps, gapCount }: CompletenessReport): string[] {
  const unlisted = gapCount > gaps.length ? [`  and ${gapCount - gaps.length} more`] : [];
  return [`${account} (${evidence}), since ${from}: ${message}`, ...gaps.map(describeGap), ...unlisted];
}

export async function completeness(cli: Cli, account: string | undefined, options: unknown): Promise<void> {
  const { from } = parseInput(optionsSchema, options);
  const accounts = await cli.withDesk(async ({ gate, store }) => {
    const checked: CompletenessReport[] = [];
    for (const id of account ? [account] : await store.accountIds())
      checked.push(await checkCompleteness(gate, COMMAND_LINE, id, from));
    return checked;
  });
  // A replayed history has no venue. That fails only a check which asked for it by name.
  const complete = accounts.every(({ status }) => status === "complete" || (status === "no_venue" && !account));
  const text = accounts.flatMap(describe).join("\n") || "There are no accounts yet.";
  cli.report({ json: { complete, accounts }, text, failed: !complete });
}
