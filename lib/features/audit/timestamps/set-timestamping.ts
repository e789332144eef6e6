import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { newEvent } from "@/lib/core/events/events";
import type { Gate } from "@/lib/gate/gate";
import { authorizeWholeLog } from "../signing/authorize-log";
import { stampBacklog } from "./backlog";
import { readCertificates } from "./certificates";
import { type Authority, presetAuthority } from "./request-token";
import { readAuthority } from "./stored";

export const MAX_CERTIFICATES_BYTES = 32_768;

const authoritySchema = z.strictObject({
  url: z
    .string()
    .trim()
    .max(500)
    .pipe(z.url({ protocol: /^https?$/, error: "must be an address that starts with https:// or http://" })),
  certificates: z.string().max(MAX_CERTIFICATES_BYTES),
});

export const timestampingSchema = z.discriminatedUnion("use", [
  z.strictObject({ use: z.literal("none") }),
  z.strictObject({ use: z.literal("preset") }),
  authoritySchema.extend({ use: z.literal("own") }),
]);
export type Timestamping = z.output<typeof timestampingSchema>;

function authorityOf(choice: Timestamping): Authority | null {
  if (choice.use === "none") return null;
  if (choice.use === "preset") return presetAuthority();
  const { username, password, search, hash, href } = new URL(choice.url);
  if (username || password || search || hash) {
    throw refusal("invalid_input", "url: it is written in the log, so it cannot hold a user name, password, query or fragment.");
  }
  return { url: href, certificates: readCertificates(choice.certificates, "certificates").join("") };
}

/** Stores the choice, and the background pass calls the authority. Tokens already obtained are kept. */
export async function setTimestamping(gate: Gate, actor: Actor, choice: Timestamping): Promise<void> {
  authorizeWholeLog(actor);
  const authority = authorityOf(choice);
  const current = await readAuthority(gate.store.db);
  if (current?.url === authority?.url && current?.certificates === authority?.certificates) return;
  await gate.store.append([newEvent("timestamping.set", gate.now(), { authority, by: actor.name })]);
}

/** One pass over the backlog, without waiting for the next retry. Gives the days that it stamped. */
export async function stampNow(gate: Gate, actor: Actor): Promise<string[]> {
  authorizeWholeLog(actor);
  if (!(await readAuthority(gate.store.db))) throw refusal("invalid_input", "Timestamps are off. Turn them on first.");
  return stampBacklog(gate.store, gate.clock, { now: true });
}
