interface Run<Result> {
  symbols: Set<string>;
  result: Promise<Result>;
}

/**
 * Lets callers share one read per account. A caller never joins a read that has already begun, since that one
 * could miss something that happened before it asked: it joins the next.
 */
export class SharedRuns<Result> {
  private readonly waiting = new Map<string, Run<Result>>();
  private readonly latest = new Map<string, Promise<unknown>>();

  join(key: string, symbols: readonly string[], start: (symbols: string[]) => Promise<Result>): Promise<Result> {
    const run = this.waiting.get(key) ?? this.schedule(key, start);
    for (const symbol of symbols) run.symbols.add(symbol);
    return run.result;
  }

  async idle(): Promise<void> {
    while (this.latest.size > 0) await Promise.all(this.latest.values());
  }

  private schedule(key: string, start: (symbols: string[]) => Promise<Result>): Run<Result> {
    const symbols = new Set<string>();
    const result = (this.latest.get(key) ?? Promise.resolve()).then(() => {
      this.waiting.delete(key);
      return start([...symbols]);
    });
    const ended = result
      .catch(() => undefined)
      .then(() => {
        if (this.latest.get(key) === ended) this.latest.delete(key);
      });
    const run = { symbols, result };
    this.waiting.set(key, run);
    this.latest.set(key, ended);
    return run;
  }
}
