import { expect, onTestFinished, test } from "vitest";
import { FAKE_KEY, startFakeProvider } from "@/testing/fakes/fake-provider";
import { modelChoiceSchema, PROVIDERS, type Provider } from "./choice";
import { KEY_VARIABLES, openModel } from "./open-model";

async function modelAtFake(provider: Provider, key: string, model = "m") {
  const fake = await startFakeProvider((prompt) => `You said: ${prompt}`);
  onTestFinished(fake.close);
  const env = { ANTHROPIC_BASE_URL: fake.url, DEEPSEEK_BASE_URL: fake.url, [KEY_VARIABLES[provider]]: key };
  return { ...openModel({ provider, model, baseUrl: fake.url }, env), received: fake.received };
}

test.each(PROVIDERS)("%s is asked in its own protocol, with its own key", async (provider) => {
  const model = await modelAtFake(provider, FAKE_KEY);
  expect(await model.complete({ system: "Be brief.", prompt: "hello", temperature: 0 })).toMatchObject({
    text: "You said: hello",
    sent: { temperature: 0, maxOutputTokens: 4096 },
    note: null,
  });
});

test.each(PROVIDERS)("%s refusing a key is reported without the key", async (provider) => {
  const model = await modelAtFake(provider, "wrong-secret");
  await expect(model.complete({ system: "", prompt: "hello" })).rejects.toMatchObject({
    code: "state_unavailable",
    message: `${provider}/m did not answer: Incorrect API key: [${KEY_VARIABLES[provider]}]`,
  });
});

test.each([
  ["gpt-5-mini", 20_480],
  ["my-deployment", 4096],
])("%s is asked without what it refuses, and the result says what was sent", async (name, maxOutputTokens) => {
  const model = await modelAtFake("openai-compatible", FAKE_KEY, name);
  const ask = () => model.complete({ system: "", prompt: "hello", temperature: 0 });
  for (const { text, sent, note } of await Promise.all([ask(), ask()])) {
    expect([text, sent]).toEqual(["You said: hello", { maxOutputTokens }]);
    expect(note).toBe(`openai-compatible/${name} does not take the temperature 0, so it answered at its own default.`);
  }
  const before = model.received.length;
  await ask();
  expect(model.received.slice(before).map(({ body }) => body)).toEqual([
    { model: name, messages: expect.any(Array), max_completion_tokens: maxOutputTokens },
  ]);
});

test("a model that spends its whole limit on reasoning is not taken to have answered", async () => {
  const model = await modelAtFake("openai-compatible", FAKE_KEY, "my-deployment");
  expect(await model.complete({ system: "", prompt: "hello", maxOutputTokens: 2048 })).toMatchObject({
    text: "",
    whyEmpty: "openai-compatible/my-deployment used all of its 2048 output tokens before it answered.",
  });
});

test("a temperature that the library lowers is reported as it was sent", async () => {
  const model = await modelAtFake("anthropic", FAKE_KEY);
  expect(await model.complete({ system: "", prompt: "hello", temperature: 1.5 })).toMatchObject({
    sent: { temperature: 1 },
    note: "anthropic/m does not take the temperature 1.5, so it answered at 1.",
  });
});

test("a missing key is named before any call", () => {
  expect(() => openModel({ provider: "anthropic", model: "m" }, {})).toThrow("Set ANTHROPIC_API_KEY");
});

test.each([
  { provider: "anthropic", baseUrl: "http://127.0.0.1" },
  { provider: "openai-compatible" },
  { provider: "openai-compatible", baseUrl: "not an address" },
  { provider: "openai-compatible", baseUrl: "http://user:secret@127.0.0.1" },
])("the choice %j is refused", (choice) => {
  expect(modelChoiceSchema.safeParse({ model: "m", ...choice }).error?.issues[0]?.path).toEqual(["baseUrl"]);
});
