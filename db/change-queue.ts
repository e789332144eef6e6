import { setTimeout as sleep } from "node:timers/promises";
import { refusal } from "@/lib/core/errors";
import { type Database, isConflict, type Statement } from "./database";

/** What an attempt returns when another process stored its change first. */
export const OVERTAKEN = Symbol("overtaken");

export type ChangeAttempt<Result> = () => Promise<Result | typeof OVERTAKEN>;

export interface RetryLimits {
  maxAttempts: number;
  /** The random pause between attempts grows to this. Without it there is none. */
  maxBackoffMs?: number;
  /** The message once the attempts are used up. */
  gaveUp(key: string): string;
}

/**
 * Runs the changes of each key one at a time, in order, and computes one again when another process overtakes it.
 * Taking turns only saves work: correctness rests on the guard in each change's commit.
 */
export class ChangeQueue {
  private readonly turns = new Map<string, Promise<void>>();

  constructor(private readonly limits: RetryLimits) {}

  run<Result>(key: string, attempt: ChangeAttempt<Result>): Promise<Result> {
    const result = (this.turns.get(key) ?? Promise.resolve()).then(() => this.retry(key, attempt));
    const endTurn = (): void => {
      if (this.turns.get(key) === turn) this.turns.delete(key);
    };
    const turn = result.then(endTurn, endTurn);
    this.turns.set(key, turn);
    return result;
  }

  async idle(): Promise<void> {
    while (this.turns.size > 0) await Promise.all(this.turns.values());
  }

  private async retry<Result>(key: string, attempt: ChangeAttempt<Result>): Promise<Result> {
    const { maxAttempts, maxBackoffMs, gaveUp } = this.limits;
    for (let failures = 0; failures < maxAttempts; failures++) {
      const result = await attempt();
      if (result !== OVERTAKEN) return result;
      if (maxBackoffMs) await sleep(Math.random() * Math.min(failures, maxBackoffMs));
    }
    throw refusal("storage_unavailable", gaveUp(key));
  }
}

/** False if a constraint failed, which is how a guard among the statements says that another process came first. */
export async function commitGuarded(db: Database, statements: readonly Statement[]): Promise<boolean> {
  try {
    await db.commit(statements);
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}
