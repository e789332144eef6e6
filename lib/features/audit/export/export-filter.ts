import { z } from "zod";
import { type Actor, authorize } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { accountIdSchema, labelSchema } from "@/lib/core/names";
import { DAY_MS, iso } from "@/lib/core/time";
import type { ExportFilter } from "../signing/format";

const day = z.iso.date("expected a day such as 2026-03-02").refine((date) => date < "9999", "expected an earlier year");
const formSchema = z.object({ account: accountIdSchema, strategy: labelSchema, first: day, last: day }).partial();

/** What the export form asks for, within the actor's accounts. Both of its days count. Undefined is the whole log. */
export function exportFilterOf(actor: Actor, fields: Record<string, string>): ExportFilter | undefined {
  const filled = Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
  const { account, strategy, first, last } = parseInput(formSchema, filled);
  authorize(actor, "read", account);
  if (first && last && last < first) throw refusal("invalid_input", "last: the last day cannot be before the first day.");
  const accounts = account ? [account] : actor.accounts;
  const filter = {
    ...(accounts && { accounts: [...accounts] }),
    ...(strategy && { strategy }),
    ...(first && { from: iso(Date.parse(first)) }),
    ...(last && { to: iso(Date.parse(last) + DAY_MS) }),
  };
  return Object.keys(filter).length > 0 ? filter : undefined;
}
