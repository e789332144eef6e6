import { dirname } from "node:path";
import { onTestFinished } from "vitest";
import { openDesk } from "@/lib/features/desk";
import type { Bars } from "@/lib/features/research/bars/bar";
import { type ModelReplayRequest, runReplay } from "@/lib/features/research/model-replay/run-replay";
import { type ReplaySettingsInput, replaySettingsSchema } from "@/lib/features/research/model-replay/settings";
import { openModel } from "@/lib/features/research/models/open-model";
import { FAKE_KEY, startFakeProvider } from "../fakes/fake-provider";
import { temporaryPath } from "./database";

type Script = Parameters<typeof startFakeProvider>[0];

export const answerOf = (action: object): string => JSON.stringify({ action, rationale: "Scripted." });
export const NO_TRADE = answerOf({ type: "no_trade" });

/** Buys one when flat and closes otherwise, going by the prompt alone. */
export function inAndOut(prompt: string): string {
  const symbol = /## Bars of (.+?),/.exec(prompt)?.[1];
  return answerOf(
    prompt.includes("No positions.") ? { type: "order", symbol, side: "buy", qty: "1" } : { type: "close", symbol },
  );
}

/** A replay against the fake provider, on a database that lasts for one test. Running it again resumes it. */
export async function openReplay(bars: Bars, script: Script, given: Partial<ReplaySettingsInput> = {}, name = "fake") {
  const prompts: string[] = [];
  const provider = await startFakeProvider((prompt) => {
    prompts.push(prompt);
    return script(prompt);
  });
  const dir = dirname(temporaryPath());
  const desk = await openDesk({ location: ":memory:", clock: { nowMs: Date.now }, publicUrl: () => "", env: {} });
  onTestFinished(async () => {
    await Promise.all([provider.close(), desk.close()]);
  });
  const choice = { provider: "openai-compatible", model: name, baseUrl: provider.url } as const;
  const settings = replaySettingsSchema.parse({ model: choice, window: 3, every: 1, feeBps: "0", ...given });
  const model = openModel(choice, { COUNTERSIGN_MODEL_API_KEY: FAKE_KEY });
  const request: ModelReplayRequest = { runId: "r", dir, store: desk.store, by: "test", bars, settings, model };
  return { desk, prompts, request, run: (changes?: Partial<ModelReplayRequest>) => runReplay({ ...request, ...changes }) };
}
