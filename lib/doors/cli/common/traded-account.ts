import type { Database } from "@/db/database";
import { COMMAND_LINE } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { listAccounts } from "@/lib/features/accounts/list-accounts";
import { listTrades } from "@/lib/features/history/trades/trade-store";
import { noSuchAccount } from "./load-account";

const MOST_NAMED = 10;

export function namedAccount(argument: string | undefined, option: string | undefined): string | undefined {
  if (argument && option && argument !== option)
    throw refusal("invalid_input", "--account: it differs from the account named before it.");
  return argument ?? option;
}

/** The account that was named, or the only one with a closed trade. */
export async function chooseAccount(db: Database, named: string | undefined): Promise<string> {
  const ids = (await listAccounts(db, COMMAND_LINE)).map(({ id }) => id);
  if (named !== undefined) {
    if (ids.includes(named)) return named;
    throw noSuchAccount(named);
  }
  const traded: string[] = [];
  for (const account of ids) if ((await listTrades(db, { account, limit: 1 })).length > 0) traded.push(account);
  const [only, second] = traded;
  if (!only) throw refusal("not_found", 'No account has a closed trade yet. "countersign import FILE" reads a broker\'s export.');
  if (!second) return only;
  const names = traded.slice(0, MOST_NAMED).join(", ") + (traded.length > MOST_NAMED ? ", …" : "");
  throw refusal("invalid_input", `Several accounts have closed trades. Name one: ${names}.`);
}
