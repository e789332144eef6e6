import { createHash } from "node:crypto";
import { betterAuth } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { isAPIError } from "better-auth/api";
import { parseSetCookieHeader, toCookieOptions } from "better-auth/cookies";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Database } from "@/db/database";
import { credentials, sessions, users, verifications } from "@/db/schema/auth";
import { type Actor, ROLES } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { type Clock, DAY_MS, SECOND_MS } from "@/lib/core/time";
import { Email, MAX_PASSWORD_LENGTH, Password } from "./credentials";

const SESSION_SECONDS = (7 * DAY_MS) / SECOND_MS;
const MAX_ATTEMPTS = 10;
const ATTEMPT_WINDOW_MS = 60 * SECOND_MS;

export interface SessionCookie {
  name: string;
  value: string;
  options: ReturnType<typeof toCookieOptions>;
}

/** Sign-in for the console. None of better-auth's own routes is served, so there is no open sign-up. */
export interface Sessions {
  actorOf(headers: Headers): Promise<Actor | null>;
  signIn(input: unknown): Promise<SessionCookie[]>;
  signOut(headers: Headers): Promise<SessionCookie[]>;
}

interface SessionOptions {
  db: Database;
  clock: Clock;
  secret: string;
  publicUrl: string;
  onError(message: string): void;
}

const SignIn = z.object({ email: Email, password: Password });
const Role = z.enum(ROLES);
const AccountList = z.array(z.string());

function cookiesOf(headers: Headers): SessionCookie[] {
  return headers
    .getSetCookie()
    .flatMap((line) => [...parseSetCookieHeader(line)])
    .map(([name, attributes]) => ({ name, value: attributes.value, options: toCookieOptions(attributes) }));
}

/** better-auth limits only its own routes, so the attempts for each address are counted here. */
function attemptCounter(clock: Clock): { count(email: string): void; forget(email: string): void } {
  const attempts = new LRUCache<string, number[]>({ max: 10_000 });
  return {
    count(email) {
      const recent = (attempts.get(email) ?? []).filter((atMs) => clock.nowMs() - atMs < ATTEMPT_WINDOW_MS);
      if (recent.length >= MAX_ATTEMPTS)
        throw refusal("rate_limited", `${MAX_ATTEMPTS} attempts failed. Wait a minute and try again.`);
      attempts.set(email, [...recent, clock.nowMs()]);
    },
    forget: (email) => void attempts.delete(email),
  };
}

export function createSessions({ db, clock, secret, publicUrl, onError }: SessionOptions): Sessions {
  const attempts = attemptCounter(clock);
  const { api } = betterAuth({
    baseURL: publicUrl,
    secret,
    database: drizzleAdapter(db.orm, {
      provider: "sqlite",
      transaction: false,
      schema: { user: users, session: sessions, account: credentials, verification: verifications },
    }),
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: MAX_PASSWORD_LENGTH },
    user: {
      additionalFields: { role: { type: "string", input: false }, accounts: { type: "string", required: false, input: false } },
    },
    // A page cannot set a cookie while it renders, so a session is not prolonged by use.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    // Cookies ignore the port. A name for each secret lets two installations on one host keep their sessions.
    advanced: { cookiePrefix: `countersign-${createHash("sha256").update(secret).digest("hex").slice(0, 8)}` },
    telemetry: { enabled: false },
    logger: { level: "error", log: (_level, message) => onError(message) },
  });

  return {
    async actorOf(headers) {
      const session = await api.getSession({ headers });
      if (!session) return null;
      const { email, role, accounts } = session.user;
      return { name: email, role: Role.parse(role), accounts: accounts == null ? null : AccountList.parse(JSON.parse(accounts)) };
    },
    async signIn(input) {
      const body = parseInput(SignIn, input);
      attempts.count(body.email);
      try {
        const { headers } = await api.signInEmail({ body, returnHeaders: true });
        attempts.forget(body.email);
        return cookiesOf(headers);
      } catch (error) {
        if (isAPIError(error) && error.statusCode === 401) throw refusal("unauthorized", "That email and password do not match.");
        throw error;
      }
    },
    signOut: async (headers) => cookiesOf((await api.signOut({ headers, returnHeaders: true })).headers),
  };
}
