// The two sides of each ratio take turns, so that whatever else the machine does falls on both.
import { type Caller, call, type Outcome, type Target } from "./caller";

export interface Pair {
  measured: number;
  base: number;
}

const BLOCKS = 4;

export async function msOf(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? Number.NaN;

/** Median milliseconds until every caller has its answer, from the gate and from the floor. */
export async function againstFloor(callers: Caller[], floor: Target, outcome: Outcome, rounds: number): Promise<Pair> {
  const [gateMs, floorMs]: [number[], number[]] = [[], []];
  for (let block = 0; block < BLOCKS; block++) {
    let turns: { caller: Caller; body: string }[] = [];
    for (let round = 0; round < rounds / BLOCKS; round++) {
      turns = await Promise.all(callers.map(async (caller) => ({ caller, body: await caller.prepare(outcome) })));
      gateMs.push(await msOf(() => Promise.all(turns.map(({ caller, body }) => caller.propose(body, outcome)))));
    }
    for (let round = 0; round < rounds / BLOCKS; round++) {
      floorMs.push(await msOf(() => Promise.all(turns.map(({ body }) => call(floor, "/decisions", body)))));
    }
  }
  return { measured: quantile(gateMs, 0.5), base: quantile(floorMs, 0.5) };
}

/** Median milliseconds of the 100 cycles around one account's `age`th, and around another's 100th. */
export async function oldAgainstYoung(old: Caller, young: Caller, age: number): Promise<Pair> {
  for (let cycle = 0; cycle < age - 50; cycle++) await old.cycle();
  for (let cycle = 0; cycle < 50; cycle++) await young.cycle();
  const [oldMs, youngMs]: [number[], number[]] = [[], []];
  for (let cycle = 0; cycle < 100; cycle++) {
    oldMs.push(await msOf(() => old.cycle()));
    youngMs.push(await msOf(() => young.cycle()));
  }
  return { measured: quantile(oldMs, 0.5), base: quantile(youngMs, 0.5) };
}

/** The 99th percentile of filled orders in milliseconds, while `load` runs again and again, and alone. */
export async function besideLoad(caller: Caller, load: () => Promise<unknown>, decisions: number): Promise<Pair> {
  const [loadedMs, aloneMs]: [number[], number[]] = [[], []];
  async function sample(into: number[]): Promise<void> {
    for (let count = 0; count < decisions / BLOCKS; count++) {
      const body = await caller.prepare("filled");
      into.push(await msOf(() => caller.propose(body, "filled")));
    }
  }
  await load();
  for (let block = 0; block < BLOCKS; block++) {
    await sample(aloneMs);
    let sampling = true;
    const keepLoading = async (): Promise<void> => {
      while (sampling) await load();
    };
    await Promise.all([keepLoading(), sample(loadedMs).finally(() => (sampling = false))]);
  }
  return { measured: quantile(loadedMs, 0.99), base: quantile(aloneMs, 0.99) };
}
