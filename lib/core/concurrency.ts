import { refusal } from "./errors";

/** Lets `most` pieces of work run at once. Another is refused with `busyMessage`, and is not queued. */
export function concurrencyLimit(most: number, busyMessage: string) {
  const running = new Set<Promise<unknown>>();
  return {
    async run<Result>(work: () => Promise<Result>): Promise<Result> {
      if (running.size >= most) throw refusal("rate_limited", busyMessage);
      const done: Promise<Result> = work().finally(() => running.delete(done));
      running.add(done);
      return done;
    },
    /** Resolves once the work that is under way has ended, in whatever way. */
    ended: (): Promise<unknown> => Promise.allSettled(running),
  };
}

/** Works through the items in order, `most` at a time. */
export async function forEachAtOnce<Item>(
  items: readonly Item[],
  most: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const remaining = items.values();
  const lane = async (): Promise<void> => {
    for (const item of remaining) await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(most, items.length) }, lane));
}
