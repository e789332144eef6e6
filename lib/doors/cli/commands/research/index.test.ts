// @module-tag slow
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { ReplayReport } from "@/lib/features/research/model-replay/report";
import type { ResearchRun } from "@/lib/features/research/runs/run";
import { openScratch } from "@/testing/doors/scratch";
import { FAKE_KEY, RATE_LIMITED, startFakeProvider } from "@/testing/fakes/fake-provider";
import { inAndOut } from "@/testing/support/model-replay";

vi.setConfig({ testTimeout: 60_000 });

const rows = [0, 1, 2, 3, 4, 5].map((hour) => `2024-03-04T0${hour}:00:00Z,${10 + hour},${12 + hour},9,${11 + hour},5`);
const CSV = ["time,open,high,low,close,volume", ...rows].join("\n");
const SMALL = ["--symbol", "ACME", "--window", "2", "--every", "1", "--fee-bps", "0"];

test.each(["anthropic", "deepseek", "openai-compatible"])(
  "%s: a replay outlasts a 429, a malformed answer and an outage, and its log verifies",
  async (name) => {
    const script = [RATE_LIMITED, inAndOut, () => "To the moon", RATE_LIMITED, RATE_LIMITED, RATE_LIMITED] as const;
    let asked = 0;
    const provider = await startFakeProvider((prompt) => {
      const next = script[asked++] ?? inAndOut;
      return next === RATE_LIMITED ? next : next(prompt);
    });
    onTestFinished(provider.close);
    const scratch = openScratch();
    Object.assign(scratch.env, { ANTHROPIC_BASE_URL: provider.url, DEEPSEEK_BASE_URL: provider.url });
    Object.assign(scratch.env, { ANTHROPIC_API_KEY: FAKE_KEY, DEEPSEEK_API_KEY: FAKE_KEY, COUNTERSIGN_MODEL_API_KEY: FAKE_KEY });
    const model = ["--model", `${name}/fake`, ...(name === "openai-compatible" ? ["--base-url", provider.url] : [])];

    const first = await scratch.run("research", "replay", scratch.file("bars.csv", CSV), ...SMALL, ...model, "--json");
    const { id, ...stopped } = JSON.parse(first.out);
    expect(first.status).toBe(1);
    expect(stopped).toMatchObject({ status: "failed", progress: { done: 2, total: 4 } });
    expect(stopped.summary).toContain("Rate limit exceeded");

    const resumed = await scratch.run("research", "resume", id);
    expect(resumed.out).toContain(`/decisions?account=replay-${id}-no-memory`);
    const { result } = await scratch.json<ResearchRun<unknown, ReplayReport>>("research", "card", id);
    expect(result).toMatchObject({
      stoppedBy: "end_of_bars",
      calls: 5,
      errors: [{ kind: "malformed", response: "To the moon" }, { kind: "provider" }],
    });
    expect(result?.arms[0]?.verdicts).toEqual({ allowed: 3 });
    // Bought at 12 and sold at 14, then bought at 15 and valued at 16.
    expect(result?.arms[0]?.equity.at(-1)?.value).toBe("10003");
    expect(provider.received).toHaveLength(8);
    expect(readdirSync(join(scratch.dir, "data", "replays"))).toEqual([]);
    expect(await scratch.json("audit", "verify")).toMatchObject({ verified: true });
    expect((await scratch.run("doctor")).status).toBe(0);
  },
);

test.each([
  [["--model", "anthropic/fake"], "Set ANTHROPIC_API_KEY"],
  [["--model", "fake"], "--model: expected PROVIDER/NAME"],
  [["--model", "anthropic/fake", "--max-calls", "0"], "maxCalls"],
])("%j is refused before a run is stored", async (flags, message) => {
  const scratch = openScratch();
  const { status, err } = await scratch.run("research", "replay", scratch.file("bars.csv", CSV), ...SMALL, ...flags);
  expect([status, err]).toEqual([2, expect.stringContaining(message)]);
  expect(await scratch.json("research", "runs")).toEqual({ runs: [] });
  expect(existsSync(join(scratch.dir, "data", "replays"))).toBe(false);
});
