import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";

test("eval prints the stages and arms beside the baselines", async () => {
  const { status, out } = await openScratch().run("eval", "--cases", "1");
  expect(status).toBe(0);
  for (const words of [
    "Stage: Retrieval",
    "Stage: Eligibility",
    "Stage: Use",
    "against withheld",
    "tight to roomy",
    "not a model",
  ])
    expect(out).toContain(words);
  expect(out).toMatch(/Countersign +Similarity only +Exclude everything/);
});

test.each([
  [["--seed", "soon"], "--seed"],
  [["--cases", "501"], "--cases"],
  [["--model", "gpt"], "PROVIDER/NAME"],
  [["--model", "deepseek/chat"], "DEEPSEEK_API_KEY"],
  [["--model", "openai-compatible/m"], "--base-url"],
  [["--agent-url", "nowhere"], "--agent-url"],
  [["--decision", "nothing"], "no decision"],
  [["cases.yaml", "--seed", "1"], "leave out"],
  [["absent.yaml"], "no such file"],
])("eval %j is refused", async (args, message) => {
  expect(await openScratch().run("eval", ...args)).toMatchObject({ status: 2, err: expect.stringContaining(message) });
});
