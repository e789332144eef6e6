import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { type FakeAnswer, type Listening, listenOnLoopback, sendAnswer } from "./fake-server";

/** One dimension for each, so that texts can be close without sharing a word. */
const TOPICS = [/earnings|results/i, /fed|rates/i, /oil|crude/i];

export type Reply = FakeAnswer | "silence";

interface FakeEmbeddings extends Listening {
  received: { path?: string; authorization?: string; model: string; input: string[] }[];
  /** Replace it to make the endpoint misbehave. */
  answer(input: string[]): Reply;
}

export const replyWith = (vectors: number[][]): Reply => ({
  status: 200,
  body: { object: "list", data: vectors.map((embedding, index) => ({ object: "embedding", index, embedding })) },
});

export function vectorOf(text: string): number[] {
  const topics = TOPICS.map((topic) => Number(topic.test(text)));
  return [...topics, topics.includes(1) ? 0 : 1];
}

export const byTopic = (input: string[]): Reply => replyWith(input.map(vectorOf));

/** A fake of OpenAI's `POST /v1/embeddings`, on a free loopback port, until the test ends. */
export async function startFakeEmbeddings(): Promise<FakeEmbeddings> {
  const server = await listenOnLoopback(async (request, response) => {
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    fake.received.push({ path: request.url, authorization: request.headers.authorization, model, input });
    const reply = fake.answer(input);
    if (reply !== "silence") sendAnswer(response, reply);
  });
  const fake: FakeEmbeddings = { ...server, url: `${server.url}/v1`, received: [], answer: byTopic };
  onTestFinished(fake.close);
  return fake;
}
