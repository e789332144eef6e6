import { and, notInArray } from "drizzle-orm";
import type { Database } from "@/db/database";
import { among } from "@/db/filters";
import { memberIdsOf } from "@/db/groups";
import { accounts } from "@/db/schema";
import type { EventType, LogEvent } from "@/lib/core/events/events";
import { eachOf, formatCount, type KindRule } from "./kind";

const ACCOUNTS_NAMED = 10;

/** What an event is about: one account, several at once, or a group. */
export interface Scope {
  /** Such as "An account was" or "The group fund was". */
  was: string;
  /** A sentence that names several accounts, or nothing. */
  names: string;
  path: string;
  group?: string;
}

/** Simulations and replays send nothing. An event of no account has no level of its own to show that. */
async function hasRealAccount(db: Database, ids: readonly string[]): Promise<boolean> {
  return (
    (await db.orm.$count(accounts, and(among(accounts.id, ids), notInArray(accounts.evidence, ["simulation", "replay"])))) > 0
  );
}

function scopeOfAccounts(ids: readonly string[]): Scope {
  if (ids.length === 1) return { was: `The account ${ids[0]} was`, names: "", path: `/accounts/${ids[0]}` };
  const more = ids.length > ACCOUNTS_NAMED ? ` and ${formatCount(ids.length - ACCOUNTS_NAMED)} more` : "";
  const names = `They are ${ids.slice(0, ACCOUNTS_NAMED).join(", ")}${more}.`;
  return { was: `${formatCount(ids.length)} accounts were`, names, path: "/accounts" };
}

/** Null if the event needs no notice of its own. */
async function scopeOf({ account, type, body }: LogEvent, db: Database): Promise<Scope | null> {
  if ("withAll" in body) return null;
  if (type === "accounts.halted" || type === "accounts.resumed")
    return (await hasRealAccount(db, body.accounts)) ? scopeOfAccounts(body.accounts) : null;
  if (!("group" in body) || body.group === undefined) return { was: "An account was", names: "", path: `/accounts/${account}` };
  const { group } = body;
  const isReal = await hasRealAccount(db, await memberIdsOf(db, group));
  return isReal ? { was: `The group ${group} was`, names: "", path: `/fund/${group}`, group } : null;
}

/** As `eachOf`, for a kind that can be about more than one account. */
export function eachInScope<Type extends EventType>(
  types: Type[],
  wordOne: (event: LogEvent<Type>, scope: Scope) => { title: string; text: string },
): Pick<KindRule, "events" | "word"> {
  return eachOf(types, async (event, db) => {
    const scope = await scopeOf(event as LogEvent<Type> & LogEvent, db);
    return scope && { ...wordOne(event, scope), path: scope.path, group: scope.group };
  });
}
