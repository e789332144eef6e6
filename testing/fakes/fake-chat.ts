import { z } from "zod";
import { type FakeAnswer, type FakeServer, startFakeServer } from "./fake-server";

const hasDottedHost = (url: string): boolean => /[^.]\.[^.]/.test(new URL(url).hostname);
const withinBytes = (most: number) => z.string().refine((text) => Buffer.byteLength(text) <= most);

const discordEmbed = z.object({
  title: z.string().max(256),
  description: z.string().max(4096),
  url: z
    .url({ protocol: /^https?$/ })
    .refine(hasDottedHost)
    .optional(),
});
const slackSection = z.object({ type: z.literal("section"), text: z.object({ text: z.string().min(1).max(3000) }) });

const SERVICES = {
  discord: {
    takes: z.object({ embeds: z.array(discordEmbed).min(1).max(10) }),
    accepted: { status: 204, body: undefined },
    refused: { status: 400, body: { embeds: ["0"] } },
  },
  slack: {
    takes: z.object({ text: z.string(), blocks: z.array(slackSection).max(50) }),
    accepted: { status: 200, body: "ok" },
    refused: { status: 400, body: "invalid_blocks" },
  },
  // ntfy turns a longer message into an attachment, which a server without attachments refuses.
  ntfy: {
    takes: z.object({ topic: z.string().regex(/^[\w-]{1,64}$/), title: withinBytes(1024), message: withinBytes(4096) }),
    accepted: { status: 200, body: { event: "message" } },
    refused: { status: 400, body: { http: 400 } },
  },
} satisfies Record<string, { takes: z.ZodType; accepted: FakeAnswer; refused: FakeAnswer }>;

export type ChatService = keyof typeof SERVICES;

/** A webhook's receiver that refuses the lengths and addresses that the service refuses. */
export function startFakeChat(service: ChatService): Promise<FakeServer> {
  const { takes, accepted, refused } = SERVICES[service];
  return startFakeServer(({ body }) => (takes.safeParse(JSON.parse(body)).success ? accepted : refused));
}
