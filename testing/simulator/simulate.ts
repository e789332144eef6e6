import { stringify } from "yaml";
import { IN_MEMORY } from "@/db/drivers/driver";
import { findEventHeaders, readHead } from "@/db/log";
import { createDice } from "@/lib/core/dice";
import { messageOf } from "@/lib/core/errors";
import { playStep, type StepOutput, setUp } from "@/lib/features/fixtures/scenarios/run-scenario";
import { openSandbox, type ScenarioSandbox } from "@/lib/features/fixtures/scenarios/sandbox";
import { numbered, readScenarios, type ScenarioStep, STEP_KINDS } from "@/lib/features/fixtures/scenarios/scenario-file";
import { drawOpening } from "./cast";
import { Checker } from "./checker";
import { checkAtRest, checkRefusedClose } from "./final-check";
import { scenarioOf } from "./scenario-text";
import { ACCOUNT, argsOf, CALM, type Opening, START, type Turn, type Violation } from "./script";
import { improvise } from "./weather";

export interface Run {
  opening: Opening;
  /** Up to the violation, each with what it was answered. The calm at the end is not among them. */
  played: { turn: Turn; results: StepOutput[] }[];
  violation: Violation | null;
  /** How often each type of event was logged. */
  events: Record<string, number>;
  /** Of the log's last event, and so of the whole run. */
  hash: string;
}

function stepOf({ kind, args, times = 1 }: Turn): Pick<ScenarioStep, "parallel" | "calls"> {
  const schema = STEP_KINDS.get(kind);
  if (!schema) throw new Error(`There is no step "${kind}".`);
  const calls = Array.from({ length: times }, (_, n) => ({ ...schema.parse(numbered(args, n + 1)), account: ACCOUNT }));
  return { parallel: true, calls };
}

const NOT_THE_GATE = ["quote", "wait", "venue", "wire", "fill", "adjust", "crash", "rewind"];

function watchedPlayer(sandbox: ScenarioSandbox, checker: Checker, events: Run["events"]): (turn: Turn) => Promise<StepOutput[]> {
  let seq = 0;
  return async (turn) => {
    checker.begin(turn);
    const results = await playStep(sandbox, stepOf(turn));
    const logged = NOT_THE_GATE.includes(turn.kind) ? [] : await findEventHeaders(sandbox.desk.db, { afterSeq: seq });
    seq += logged.length;
    for (const { type } of logged) events[type] = (events[type] ?? 0) + 1;
    checker.end(results, new Set(logged.map(({ type }) => type)));
    for (const fault of sandbox.faults.splice(0)) checker.fail("no_internal_error", messageOf(fault));

    const { action } = argsOf(turn);
    const [only, other] = results;
    if (action?.type === "close" && only?.verdict === "rejected" && !only.replayed && !other)
      await checkRefusedClose(sandbox, checker, action.symbol ?? "");
    return results;
  };
}

/** Plays the turns through the real gate, on a database in memory, and stops at the first violation. */
export async function play(opening: Opening, turns: (checker: Checker) => Iterable<Turn>): Promise<Run> {
  const sandbox = await openSandbox(IN_MEMORY, Date.parse(START), "http://localhost");
  try {
    for (const scenario of readScenarios(stringify(scenarioOf("Opening", opening, [{ sync: {} }])), "the simulator"))
      await setUp(sandbox, scenario);
    const checker = new Checker(opening.mandate, sandbox.clock);
    sandbox.wire.observer = checker;
    const played: Run["played"] = [];
    const events: Run["events"] = {};
    const playTurn = watchedPlayer(sandbox, checker, events);
    for (const turn of turns(checker)) {
      played.push({ turn, results: await playTurn(turn) });
      if (checker.violations.length > 0) break;
    }
    if (checker.violations.length === 0) {
      sandbox.wire.recover();
      for (const turn of CALM) await playTurn(turn);
      await checkAtRest(sandbox, checker);
    }
    return { opening, played, violation: checker.violations[0] ?? null, events, hash: (await readHead(sandbox.desk.db)).hash };
  } finally {
    await sandbox.desk.close();
  }
}

export function simulate(seed: number, steps: number): Promise<Run> {
  const dice = createDice(seed);
  return play(drawOpening(dice), function* (checker) {
    const turns = improvise(dice, checker);
    for (let step = 0; step < steps; step++) yield turns.next().value;
  });
}
