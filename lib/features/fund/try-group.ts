import { and, desc, eq } from "drizzle-orm";
import type { Database } from "@/db/database";
import { among, columnsOf } from "@/db/filters";
import { requireWholeGroup, statesOf } from "@/db/groups";
import { decisions, groupVersions } from "@/db/schema";
import { type Actor, authorize, reaches } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { checkMembers, groupWarnings } from "@/lib/core/groups/members";
import { judge } from "@/lib/core/policy/judge";
import type { PolicyInput } from "@/lib/core/rules/types";
import type { AccountState } from "@/lib/core/state/account-state";
import type { GroupFacts } from "@/lib/core/world/world";
import { isSameOutcome, loadFirstJudging, MAX_DECISIONS_TRIED, type MandateTrial, outcomeOf } from "@/lib/features/accounts";
import { DraftFacts, type Recorded, type TriedDecision } from "./draft-facts";
import { loadPastLosses } from "./past-losses";
import { loadPastMembers, type PastMembers } from "./past-members";
import type { GroupTerms } from "./read-group";

/** `shares` is decisions times members. Past either, fewer decisions are tried. */
export const TRIAL_BUDGET = { shares: 50_000, events: 100_000 };

export interface GroupTrial extends MandateTrial {
  /** Decisions that were not judged, because that depends on whether another member had been read in time. */
  undecided: number;
  /** The newest decisions that were not judged, because even one took more of the log than the budget allows. */
  overBudget: number;
  /** Whether a drawdown counts from the oldest decision, and not from a peak that the group recorded. */
  countsOwnPeak: boolean;
  warnings: string[];
}

/** `group` is left out for a new one. `accounts` is sorted. */
export type GroupDraft = GroupTerms & { group?: string };

async function membersOfDraft(db: Database, actor: Actor, { accounts, limits }: GroupDraft): Promise<AccountState[]> {
  const states = await statesOf(
    db,
    accounts.filter((id) => reaches(actor, id)),
  );
  const found = new Set(states.map(({ config }) => config.id));
  const missing = accounts.find((id) => !found.has(id));
  if (missing) throw refusal("not_found", `accounts: there is no account "${missing}" among yours.`);
  checkMembers(states, limits);
  return states;
}

function recordsOf(db: Database, name: string): (input: PolicyInput) => Promise<Recorded | null> {
  const versions = new Map<number, GroupTerms | undefined>();
  return async ({ now }) => {
    const facts = now.mandate.groups?.find((each) => each.name === name);
    if (!facts) return null;
    if (!versions.has(facts.version)) {
      const isThatOne = and(eq(groupVersions.group, name), eq(groupVersions.version, facts.version));
      versions.set(facts.version, await db.orm.select().from(groupVersions).where(isThatOne).get());
    }
    const terms = versions.get(facts.version);
    return terms ? { facts, terms } : null;
  };
}

/** The account's other groups stay as they were recorded. */
function judgeWith(input: PolicyInput, name: string, facts: GroupFacts | null): ReturnType<typeof outcomeOf> {
  const { now } = input;
  const groups = [...(now.mandate.groups ?? []).filter((each) => each.name !== name), ...(facts ? [facts] : [])];
  return outcomeOf(judge({ ...input, now: { ...now, mandate: { ...now.mandate, groups } } }));
}

/** The newest of the decisions whose members' past fits the budget, oldest first. */
async function fitBudget(
  load: (seqs: number[]) => Promise<PastMembers | null>,
  newestFirst: TriedDecision[],
): Promise<{ tried: TriedDecision[]; past: PastMembers } | null> {
  for (let count = newestFirst.length; count > 0; count = count === 1 ? 0 : Math.ceil(count / 5)) {
    const tried = newestFirst.slice(0, count).reverse();
    const past = await load(tried.map(({ seq }) => seq));
    if (past) return { tried, past };
  }
  return null;
}

/**
 * Judges the newest decisions of the present and the drafted members again, as if the whole draft had been in force. Each keeps
 * its own recorded state, and the other members count as the gate would have counted them then.
 */
export async function tryGroup(db: Database, actor: Actor, draft: GroupDraft, budget = TRIAL_BUDGET): Promise<GroupTrial> {
  authorize(actor, "read");
  const { group: name = "", accounts, limits } = draft;
  const present = name ? (await requireWholeGroup(db, actor, "read", name)).members : [];
  const members = await membersOfDraft(db, actor, draft);
  const most = Math.min(MAX_DECISIONS_TRIED, Math.floor(budget.shares / Math.max(1, accounts.length)));
  const rows = await db.orm
    .select(columnsOf(decisions, "id", "seq", "at", "account"))
    .from(decisions)
    .where(among(decisions.account, [...present, ...accounts]))
    .orderBy(desc(decisions.seq))
    .limit(most + 1);

  const warnings = members.length > 0 ? groupWarnings(members, limits) : [];
  const trial: GroupTrial = { judged: 0, more: false, flips: [], undecided: 0, overBudget: 0, countsOwnPeak: false, warnings };
  const fitted = await fitBudget((seqs) => loadPastMembers(db, members, limits, seqs, budget.events), rows.slice(0, most));
  if (!fitted) return { ...trial, overBudget: Math.min(rows.length, most) };

  const { tried, past } = fitted;
  const losses = await loadPastLosses(
    db,
    draft,
    tried.map(({ at }) => at),
    past.readingSeqs,
  );
  const draftFacts = new DraftFacts(name, draft, past, losses);
  const [recordOf, drafted] = [recordsOf(db, name), new Set(accounts)];
  for (const decision of tried) {
    const first = await loadFirstJudging(db, decision.id);
    if (!first) continue;
    const { input, recorded } = first;
    const possible = drafted.has(decision.account) ? draftFacts.possibleAt(decision, input, await recordOf(input)) : [null];
    const [again, other] = possible.map((facts) => judgeWith(input, name, facts));
    if (!again || (other && !isSameOutcome(again, other))) {
      trial.undecided += 1;
      continue;
    }
    trial.judged += 1;
    const { id, at, account } = decision;
    if (!isSameOutcome(again, recorded)) trial.flips.unshift({ id, at, account, action: input.action, recorded, draft: again });
  }
  return { ...trial, more: rows.length > tried.length, countsOwnPeak: draftFacts.countsOwnPeak };
}
