import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** One dimension for each, so that texts can be close without sharing a word. */
const TOPICS = [/earnings|results/i, /fed|rates/i, /oil|crude/i];

export type Reply = { status: number; body: unknown; headers?: Record<string, string> } | "silence";

export interface FakeEmbeddings {
  url: string;
  received: { path?: string; authorization?: string; model: string; input: string[] }[];
  /** Replace it to make the endpoint misbehave. */
  answer(input: string[]): Reply;
  close(): void;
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
  const server = createServer(async (request, response) => {
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    fake.received.push({ path: request.url, authorization: request.headers.authorization, model, input });
    const reply = fake.answer(input);
    if (reply === "silence") return;
    response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers }).end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const fake: FakeEmbeddings = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    received: [],
    answer: byTopic,
    close: () => server.close().closeAllConnections(),
  };
  onTestFinished(fake.close);
  return fake;
}
