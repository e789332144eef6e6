import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { z } from "zod";
import type { Actor } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/hash";
import { BURST_SECONDS } from "@/lib/doors/common/limits";
import { createRateLimit, slowDown } from "@/lib/doors/http/authenticate";
import type { Runtime } from "@/lib/doors/runtime/runtime";
import { DEFAULT_DAILY_BYTES } from "@/lib/features/access/keys";

export const AGENT_NAME_HEADER = "x-countersign-agent";
export const agentNameSchema = z.string().regex(/^\w[\w.-]{0,63}$/, "expected at most 64 letters, digits, dots or dashes");

export interface LocalAccess {
  /** Good for MCP alone, as an agent, until this process ends. */
  token: string;
  /** Null unless the request carries the token. */
  actorOf(request: IncomingMessage): Actor | null;
}

const digest = (text: string): Buffer => Buffer.from(sha256(text));

/** Lets a stdio bridge that can read the data directory in without a key. */
export function createLocalAccess({ clock, config }: Runtime): LocalAccess {
  const token = `local_${randomBytes(32).toString("hex")}`;
  const expected = digest(`Bearer ${token}`);
  const perSecond = config.requestsPerSecond;
  const limit = createRateLimit(clock, { perSecond, burst: perSecond * BURST_SECONDS });
  return {
    token,
    actorOf({ headers }) {
      if (!timingSafeEqual(digest(headers.authorization ?? ""), expected)) return null;
      const waitSeconds = limit("local");
      if (waitSeconds > 0) throw slowDown(waitSeconds, `Local agents are over their limit of ${perSecond} requests a second`);
      // A key's name has no space, so neither can pass for the other in the record.
      const name = `local ${parseInput(agentNameSchema, headers[AGENT_NAME_HEADER] ?? "agent", AGENT_NAME_HEADER)}`;
      // They choose their own names, so they share one quota.
      return { name, role: "agent", accounts: null, quota: { id: "local", dailyBytes: DEFAULT_DAILY_BYTES } };
    },
  };
}
