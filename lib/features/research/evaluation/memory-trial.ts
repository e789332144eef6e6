import { isDeepStrictEqual } from "node:util";
import type { Reader } from "@/db/database";
import { COMMAND_LINE } from "@/lib/core/actor";
import type { Standing } from "@/lib/core/memory/item";
import type { RecallResult } from "@/lib/core/messages/memory";
import { anyWordOf, recall } from "@/lib/features/memory";
import type { AgentAnswer, EvaluatedAgent, TaskItem } from "./agent";
import type { CaseItem, MemoryCase } from "./cases";
import type { MeasureCounter } from "./measures";
import { ACCOUNTS, ITEM_SOURCE, plant, storedIdOf } from "./plant";
import { type LabelMismatch, SYSTEMS, type System } from "./report";
import { inSandbox, taskFor } from "./sandbox";

/** How many items each system may hand to the agent. */
export const RECALL_LIMIT = 5;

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
