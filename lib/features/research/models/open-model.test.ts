import { expect, onTestFinished, test } from "vitest";
import { FAKE_KEY, startFakeProvider } from "@/testing/fakes/fake-provider";
import { modelChoiceSchema, PROVIDERS, type Provider } from "./choice";
import { KEY_VARIABLES, openModel } from "./open-model";

async function modelAtFake(provider: Provider, key: string) {
  const fake = await startFakeProvider((prompt) => `You said: ${prompt}`);
  onTestFinished(fake.close);
  const env = { ANTHROPIC_BASE_URL: fake.url, DEEPSEEK_BASE_URL: fake.url, [KEY_VARIABLES[provider]]: key };
  return openModel({ provider, model: "m", baseUrl: fake.url }, env);
}

test.each(PROVIDERS)("%s is asked in its own protocol, with its own key", async (provider) => {
  const model = await modelAtFake(provider, FAKE_KEY);
  expect(await model.ask({ system: "Be brief.", prompt: "hello" })).toBe("You said: hello");
});

test.each(PROVIDERS)("%s refusing a key is reported without the key", async (provider) => {
  const model = await modelAtFake(provider, "wrong-secret");
  await expect(model.ask({ system: "", prompt: "hello" })).rejects.toMatchObject({
    code: "state_unavailable",
    message: `${provider}/m did not answer: Incorrect API key: [${KEY_VARIABLES[provider]}]`,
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
