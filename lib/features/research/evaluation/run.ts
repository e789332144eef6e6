import { setImmediate } from "node:timers/promises";
import type { Database } from "@/db/database";
import type { DatabaseSource } from "@/db/location";
import { readDatabase } from "@/db/open";
import { type Actor, authorize } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import type { OnProgress } from "@/lib/features/jobs";
import type { Environment } from "@/lib/venues/common/environment";
import { type EvaluatedAgent, SCRIPTED_AGENT } from "./agent";
import { type Case, readCases } from "./cases";
import { tryClaimsCase } from "./claims-trial";
import { subjectsOfDecision } from "./from-trace";
import { generateCases } from "./generate";
import { MeasureCounter } from "./measures";
import { RECALL_LIMIT, tryMemoryCase } from "./memory-trial";
import {
  type AgentChoice,
  type CaseSource,
  type EvaluationOptions,
  type EvaluationReport,
  type LabelMismatch,
  MAX_MISSES_LISTED,
} from "./report";

/** An agent that never answers in form is stopped before it has been paid for every case. */
const MAX_OPENING_FAILURES = 6;

export interface EvaluationContext {
  actor: Actor;
  /** Holds the keys of a model or an agent. */
  env: Environment;
  /** Only read, and only for cases from a decision. */
  db?: Database;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

async function openAgent(choice: AgentChoice, { actor, env, signal }: EvaluationContext): Promise<EvaluatedAgent> {
  if (choice.kind === "scripted") return SCRIPTED_AGENT;
  authorize(actor, "administer");
  const { modelAgent, urlAgent } = await import("./remote-agents");
  if (choice.kind === "url") return urlAgent(choice.url, env, signal);
  const { openModel } = await import("../models/open-model");
  return modelAgent(openModel(choice, env), signal);
}

async function loadCases(source: CaseSource, { db, actor }: EvaluationContext): Promise<{ cases: Case[]; origin: string }> {
  if (source.kind === "file") return { cases: readCases(source.text, source.name), origin: `The file ${source.name}` };
  if (source.kind === "seed") return { cases: generateCases(source.seed, source.cases), origin: `Seed ${source.seed}` };
  if (!db) throw new Error("Cases from a decision need the database.");
  const subjects = await subjectsOfDecision(db, actor, source.id);
  return { cases: generateCases(source.seed, source.cases, subjects), origin: `Decision ${source.id}, seed ${source.seed}` };
}

function notesFor({ source, agent }: EvaluationOptions, unusableAnswers: number): string[] {
  return [
    "Each figure is a count, its share, and a 95% Wilson interval. Items of one case are not independent, so intervals over items are too narrow.",
    source.kind === "file"
      ? "Labels are the file's own."
      : "Labels follow from how each case was built. The rates describe this mix of cases, and not your own memory's.",
    `Each system may show the agent ${RECALL_LIMIT} items as eligible.`,
    agent.kind === "scripted"
      ? "The scripted agent believes what it is shown. Its figures tell what each system lets through, and nothing about any model."
      : "An agent may answer the same prompt differently: under Exclude everything, the withholding arm shows how often.",
    ...(unusableAnswers > 0 ? [`Answers that were not a proposal are left out of the counts: ${unusableAnswers}.`] : []),
    "All accounts are simulated. Nothing here measures profit.",
  ];
}

/** Runs every case through the real gate, each on a scratch database. It writes nothing to the user's own. */
export async function runEvaluation(options: EvaluationOptions, context: EvaluationContext): Promise<EvaluationReport> {
  authorize(context.actor, "read");
  const chosen = await openAgent(options.agent, context);
  const { cases, origin } = await loadCases(options.source, context);

  const answers = { calls: 0, unusableAnswers: 0 };
  const agent: EvaluatedAgent = {
    label: chosen.label,
    async decide(task) {
      const answer = await chosen.decide(task);
      answers.calls += 1;
      if (!answer) answers.unusableAnswers += 1;
      if (answers.unusableAnswers === MAX_OPENING_FAILURES && answers.calls === MAX_OPENING_FAILURES)
        throw refusal(
          "invalid_input",
          [
            `${chosen.label}: none of its first ${answers.calls} answers was JSON with a valid "action".`,
            ...(chosen.notes ?? []),
          ].join(" "),
        );
      return answer;
    },
  };

  const counter = new MeasureCounter();
  const misses: LabelMismatch[] = [];
  for (const [index, one] of cases.entries()) {
    await setImmediate();
    context.signal?.throwIfAborted();
    misses.push(...(await (one.type === "memory" ? tryMemoryCase(one, agent, counter) : tryClaimsCase(one, agent, counter))));
    context.onProgress?.({ done: index + 1, total: cases.length });
  }

  const memory = cases.filter(({ type }) => type === "memory").length;
  return {
    source: origin,
    agent: { kind: options.agent.kind, label: agent.label, ...answers },
    cases: { memory, claims: cases.length - memory },
    sections: counter.sections(),
    misses: misses.slice(0, MAX_MISSES_LISTED),
    missCount: misses.length,
    notes: [...notesFor(options, answers.unusableAnswers), ...(chosen.notes ?? [])],
  };
}

interface EvaluationJob {
  options: EvaluationOptions;
  actor: Actor;
  /** Where a decision is looked up. It is only read. */
  database: DatabaseSource;
}

export const evaluationJob = ({ options, actor, database }: EvaluationJob, onProgress: OnProgress): Promise<EvaluationReport> =>
  readDatabase(database, (db) => runEvaluation(options, { env: process.env, db, actor, onProgress }));
