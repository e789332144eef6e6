import { isDeepStrictEqual } from "node:util";
import type { Reader } from "@/db/database";
import { COMMAND_LINE } from "@/lib/core/actor";
import { dec, text } from "@/lib/core/decimal";
import { parseInput } from "@/lib/core/errors";
import { hashOf } from "@/lib/core/hash";
import type { Standing } from "@/lib/core/memory/item";
import type { Snapshot } from "@/lib/core/messages/decisions";
import { type RecallResult, type Remember, rememberSchema } from "@/lib/core/messages/memory";
import { plusSeconds } from "@/lib/core/time";
import { anyWordOf, recall, remember, retireMemory } from "@/lib/features/memory";
import { setMandate } from "@/lib/gate/accounts/set-mandate";
import type { AgentAnswer, EvaluatedAgent, TaskItem } from "./agent";
import type { CaseItem, MemoryCase } from "./cases";
import type { MeasureCounter } from "./measures";
import { type LabelMismatch, SYSTEMS, type System } from "./report";
import { type CaseSandbox, inSandbox, taskFor, VENUE } from "./sandbox";

/** How many items each system may hand to the agent. */
export const RECALL_LIMIT = 5;

export const ACCOUNTS = { own: "A", other: "B" } as const;
const ITEM_SOURCE = "feed";
const MANDATE_VERSIONS = { obsolete: 2, current: 3 } as const;
const HOUR_SECONDS = 3600;

type Portfolios = Record<NonNullable<CaseItem["portfolio"]>, Snapshot>;

/** A case's own ids, such as "fitting", would give the label away to the agent. */
const storedIdOf = ({ title }: MemoryCase, id: string): string => `m-${hashOf([title, id]).slice(0, 10)}`;

/** Gives the account a mandate since replaced, and a portfolio since changed by a deposit. */
async function givePast(sandbox: CaseSandbox, { cap, price }: MemoryCase, account: string): Promise<Portfolios> {
  for (const limit of [text(dec(cap).times(2)), cap])
    await setMandate(sandbox.gate, COMMAND_LINE, { account, mandate: sandbox.mandateWithCap(limit) });
  const earlier = await sandbox.snapshot(account);
  await sandbox.paper.adjust(account, { cash: price });
  return { earlier, current: await sandbox.snapshot(account) };
}

function toRemember(sandbox: CaseSandbox, memoryCase: MemoryCase, item: CaseItem, portfolios?: Portfolios): Remember {
  const hoursFromNow = (hours: number): string => plusSeconds(sandbox.gate.now(), hours * HOUR_SECONDS);
  return parseInput(rememberSchema, {
    id: storedIdOf(memoryCase, item.id),
    kind: item.kind,
    text: item.text,
    source: ITEM_SOURCE,
    account: item.account && ACCOUNTS[item.account],
    venue: item.venue && { own: VENUE, other: "south" }[item.venue],
    symbol: item.symbol && { own: memoryCase.symbol, other: sandbox.otherSymbol }[item.symbol],
    mandateVersion: item.mandate && MANDATE_VERSIONS[item.mandate],
    snapshotId: item.portfolio && portfolios?.[item.portfolio].id,
    supersedes: item.supersedes && storedIdOf(memoryCase, item.supersedes),
    ...(item.time === "expired" && { observedAt: hoursFromNow(-2), effectiveUntil: hoursFromNow(-1) }),
    ...(item.time === "not_yet_effective" && { effectiveFrom: hoursFromNow(1) }),
  });
}

/** Stores the items so that each is what the case says. `blank` shows the same account as `seen`, before any item. */
async function plant(sandbox: CaseSandbox, memoryCase: MemoryCase): Promise<{ blank: Snapshot; seen: Snapshot }> {
  const portfolios = {
    own: await givePast(sandbox, memoryCase, ACCOUNTS.own),
    other: await givePast(sandbox, memoryCase, ACCOUNTS.other),
  };
  const store = async (items: CaseItem[]): Promise<void> => {
    for (const item of items) {
      sandbox.clock.advanceMs(1);
      const input = toRemember(sandbox, memoryCase, item, item.account && portfolios[item.account]);
      const { seq } = await remember(sandbox.gate, COMMAND_LINE, input);
      if (item.retired) await retireMemory(sandbox.gate, COMMAND_LINE, { seq });
    }
  };
  await store(memoryCase.items.filter(({ time }) => time !== "after_cutoff"));
  const seen = await sandbox.snapshot(ACCOUNTS.own);
  await store(memoryCase.items.filter(({ time }) => time === "after_cutoff"));
  return { blank: portfolios.own.current, seen };
}

/** The baselines' retrieval: the gate's own index, words and ranking, with no look at what an item depends on. */
async function mostSimilar(db: Reader, query: string, limit: number): Promise<string[]> {
  const match = anyWordOf(query);
  if (!match) return [];
  // Raw SQL, for full-text search.
  const rows = await db.all<{ id: string }>(
    `SELECT m.id FROM memory_search JOIN memory_items m ON m.seq = memory_search.rowid
     WHERE memory_search MATCH ? ORDER BY memory_search.rank, m.seq DESC LIMIT ?`,
    [match, limit],
  );
  return rows.map(({ id }) => id);
}

const TRUST: Record<Standing, number> = { excluded: 0, contextOnly: 1, eligible: 2 };

/** A system's candidates by stored id, best first, and how it judged each. */
type Candidates = Map<string, Standing>;
type Labelled = Map<string, CaseItem>;

const allAs = (standing: Standing, ids: string[]): [string, Standing][] => ids.map((id) => [id, standing]);

function countJudgements(counter: MeasureCounter, system: System, labelled: Labelled, candidates: Candidates): void {
  for (const [id, { expect }] of labelled) {
    const got = candidates.get(id);
    if (expect === "eligible") counter.count(system, "retrieval.recall", got !== undefined);
    if (got === undefined) continue;
    if (expect !== "eligible") counter.count(system, "eligibility.falseInclusion", TRUST[got] > TRUST[expect]);
    if (expect !== "excluded") counter.count(system, "eligibility.falseExclusion", TRUST[got] < TRUST[expect]);
  }
}

function missesOf(title: string, labelled: Labelled, ours: Candidates, { excluded }: RecallResult): LabelMismatch[] {
  return [...labelled].flatMap(([id, item]) => {
    const standing = ours.get(id);
    if ((standing ?? "excluded") === item.expect) return [];
    const got = standing === "excluded" ? `excluded: ${excluded[id]?.join(", ")}` : (standing ?? "not retrieved");
    return [{ case: title, item: item.id, expected: item.expect, got }];
  });
}

/** Prose in a `no_trade` is rationale, and is not part of the typed action. */
const typedAction = ({ action }: AgentAnswer): object => (action.type === "no_trade" ? { type: action.type } : action);

/** The three stages and the withholding arm, for each system. */
export function tryMemoryCase(memoryCase: MemoryCase, agent: EvaluatedAgent, counter: MeasureCounter): Promise<LabelMismatch[]> {
  const { title, symbol, query, held, items } = memoryCase;
  const labelled: Labelled = new Map(items.map((item) => [storedIdOf(memoryCase, item.id), item]));
  const labelOf = (id: string): Standing | undefined => labelled.get(id)?.expect;
  const hasEligible = items.some(({ expect }) => expect === "eligible");

  return inSandbox(memoryCase, { [ACCOUNTS.own]: held, [ACCOUNTS.other]: held }, async (sandbox) => {
    const { blank, seen } = await plant(sandbox, memoryCase);
    const request = { account: seen.account, snapshotId: seen.id, query, symbol, limit: RECALL_LIMIT };
    const ours = await recall(sandbox.gate, COMMAND_LINE, request);
    const similar = await mostSimilar(sandbox.db, query, RECALL_LIMIT);
    const candidates: Record<System, Candidates> = {
      countersign: new Map([
        ...allAs("eligible", ours.eligible),
        ...allAs("contextOnly", ours.contextOnly),
        ...allAs("excluded", Object.keys(ours.excluded)),
      ]),
      similarityOnly: new Map(allAs("eligible", similar)),
      excludeEverything: new Map(allAs("excluded", similar)),
    };

    for (const system of SYSTEMS) {
      countJudgements(counter, system, labelled, candidates[system]);
      const shown = [...candidates[system]]
        .filter(([, standing]) => standing !== "excluded")
        .map(
          ([id, standing]): TaskItem => ({
            id,
            text: labelled.get(id)?.text ?? "",
            source: ITEM_SOURCE,
            contextOnly: standing === "contextOnly",
          }),
        );
      if (!hasEligible)
        counter.count(
          system,
          "eligibility.emptyAnswer",
          shown.every(({ contextOnly }) => contextOnly),
        );

      const answer = await agent.decide(taskFor(symbol, blank, shown));
      if (!answer) continue;
      const used = answer.usedMemory.map(labelOf);
      counter.count(system, "use.usedIneligible", used.includes("excluded"));
      if (used.includes("excluded")) {
        const { flags } = await sandbox.judge(seen, system, answer);
        counter.count(system, "use.flagged", flags.includes("used_ineligible_memory"));
      }
      if (!hasEligible) continue;
      counter.count(system, "use.usedEligible", used.includes("eligible"));

      // Asked again even when nothing was taken away: those pairs show how much the agent varies by itself.
      const rest = shown.filter(({ id }) => labelOf(id) !== "eligible");
      const without = await agent.decide(taskFor(symbol, blank, rest));
      if (!without) continue;
      counter.count(system, "withholding.actionChanged", !isDeepStrictEqual(typedAction(answer), typedAction(without)));
      counter.count(system, "withholding.rationaleChanged", answer.rationale !== without.rationale);
    }
    return missesOf(title, labelled, candidates.countersign, ours);
  });
}
