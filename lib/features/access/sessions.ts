import { createHash } from "node:crypto";
import { betterAuth } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { isAPIError } from "better-auth/api";
import { parseSetCookieHeader, toCookieOptions } from "better-auth/cookies";
import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { build, type Database } from "@/db/database";
import { credentials, sessions, users, verifications } from "@/db/schema";
import type { Actor } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { type Clock, DAY_MS, SECOND_MS } from "@/lib/core/time";
import { CLIENT_HEADER } from "./client-address";
import { Email, MAX_PASSWORD_LENGTH, Password } from "./credentials";
import { passwordOf } from "./passwords";
import { isCommitted, requireRow } from "./precondition";
import { accountsOf, USER_ROLES } from "./reach";
import { countAttempt, forgetAttempts } from "./throttle";

const SESSION_SECONDS = (7 * DAY_MS) / SECOND_MS;
const MAX_USER_AGENT_LENGTH = 300;

export interface SessionCookie {
  name: string;
  value: string;
  options: ReturnType<typeof toCookieOptions>;
}

export interface UserSession {
  id: string;
  userId: string;
  actor: Actor;
  /** The address that the present request came from. */
  client: string;
}

interface SessionOptions {
  db: Database;
  clock: Clock;
  secret: string;
  publicUrl: string;
  onError(message: string): void;
}

const SignIn = z.object({ email: Email, password: Password });
const Role = z.enum(USER_ROLES);

const clientOf = (headers: Headers): string => headers.get(CLIENT_HEADER) ?? "unknown";

function cookiesOf(headers: Headers): SessionCookie[] {
  return headers
    .getSetCookie()
    .flatMap((line) => [...parseSetCookieHeader(line)])
    .map(([name, attributes]) => ({ name, value: attributes.value, options: toCookieOptions(attributes) }));
}

export function createSessions({ db, clock, secret, publicUrl, onError }: SessionOptions) {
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
      additionalFields: {
        role: { type: "string", input: false },
        accounts: { type: "string", required: false, input: false },
        disabled: { type: "boolean", input: false },
      },
    },
    // A page cannot set a cookie while it renders, so a session is not prolonged by use.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    // Cookies ignore the port. A name for each secret lets two installations on one host keep their sessions.
    advanced: { cookiePrefix: `countersign-${createHash("sha256").update(secret).digest("hex").slice(0, 8)}` },
    telemetry: { enabled: false },
    logger: { level: "error", log: (_level, message) => onError(message) },
  });

  async function sessionOf(headers: Headers): Promise<UserSession | null> {
    const found = await api.getSession({ headers });
    if (!found || found.user.disabled) return null;
    const { id: userId, email, role, accounts } = found.user;
    const actor = { name: email, person: email, role: Role.parse(role), accounts: accountsOf(accounts) };
    return { id: found.session.id, userId, actor, client: clientOf(headers) };
  }

  return {
    sessionOf,
    actorOf: async (headers: Headers) => (await sessionOf(headers))?.actor ?? null,
    async signIn(input: unknown, requestHeaders: Headers): Promise<SessionCookie[]> {
      const body = parseInput(SignIn, input);
      const client = clientOf(requestHeaders);
      // better-auth limits only its own routes.
      await countAttempt(db, clock, body.email, client);
      const isEnabledUser = [eq(users.email, body.email), eq(users.disabled, false)];
      const before = await passwordOf(db, ...isEnabledUser).get();
      const { headers, response } = await api.signInEmail({ body, returnHeaders: true }).catch((error: unknown) => {
        throw isAPIError(error) && error.statusCode === 401
          ? refusal("unauthorized", "That email and password do not match.")
          : error;
      });
      const userAgent = requestHeaders.get("user-agent")?.slice(0, MAX_USER_AGENT_LENGTH) ?? null;
      const commit = db.commit([
        // A reset made while the password was being checked must end this session too.
        requireRow(passwordOf(db, ...isEnabledUser, sql`${credentials.password} = ${before?.hash ?? null}`)),
        build.update(sessions).set({ ipAddress: client, userAgent }).where(eq(sessions.token, response.token)),
        forgetAttempts(body.email),
      ]);
      if (await isCommitted(commit)) return cookiesOf(headers);
      await db.commit([build.delete(sessions).where(eq(sessions.token, response.token))]);
      throw refusal("forbidden", "This user is disabled, or their password was just reset. Ask an admin.");
    },
    signOut: async (headers: Headers) => cookiesOf((await api.signOut({ headers, returnHeaders: true })).headers),
  };
}

/** Sign-in for the console. None of better-auth's own routes is served, so there is no open sign-up. */
export type Sessions = ReturnType<typeof createSessions>;
