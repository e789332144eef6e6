import { randomUUID } from "node:crypto";
import { and, eq, exists, getTableColumns, isNull, ne, notExists, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { build, type Database, type Statement } from "@/db/database";
import { credentials, savedViews, users } from "@/db/schema";
import type { Store } from "@/db/store";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { type NewEvent, newEvent } from "@/lib/core/events/events";
import { accountIdSchema } from "@/lib/core/names";
import { type IsoTime, iso } from "@/lib/core/time";
import { Email } from "./credentials";
import { dropPassword, endSessions, replaceCredentials } from "./passwords";
import { type AuthWriter, isCommitted, requireRow, requireThat } from "./precondition";
import { accountsOf, authorizeManagingUsers, existingAccounts, USER_ROLES, type UserRole } from "./reach";
import { forgetAttempts } from "./throttle";

/** Without `accounts`, the user reaches all. */
export const userAccessSchema = z.strictObject({
  email: Email,
  role: z.enum(USER_ROLES),
  accounts: z.array(accountIdSchema).min(1, "choose at least one account").max(1000).optional(),
});
type UserAccess = z.output<typeof userAccessSchema>;

export interface User {
  id: string;
  email: string;
  role: UserRole;
  /** Null for all. */
  accounts: string[] | null;
  /** `invited` has no password yet, or has had it reset. */
  status: "active" | "invited" | "disabled";
  addedAt: IsoTime;
}

/** `token` belongs in a one-time link. It is null when a password was given. */
export interface SignInGrant {
  email: string;
  token: string | null;
}

const hasPassword = exists(build.select().from(credentials).where(eq(credentials.userId, users.id)));
const isManager = and(eq(users.role, "admin"), isNull(users.accounts), eq(users.disabled, false));
const usersWhere = (...conditions: (SQL | undefined)[]) =>
  build
    .select({ id: users.id })
    .from(users)
    .where(and(...conditions));

async function readUsers(db: Database, where?: SQL): Promise<User[]> {
  const rows = await db.orm
    .select({ ...getTableColumns(users), hasPassword: sql`${hasPassword}` })
    .from(users)
    .where(where)
    .orderBy(users.email);
  return rows.map(({ id, email, role, accounts, disabled, hasPassword, createdAt }) => ({
    ...{ id, email, role, accounts: accountsOf(accounts), addedAt: iso(createdAt.getTime()) },
    status: disabled ? "disabled" : hasPassword ? "active" : "invited",
  }));
}

async function findUser(db: Database, email: string): Promise<User> {
  const [user] = await readUsers(db, eq(users.email, email));
  if (!user) throw refusal("not_found", `There is no user ${email}.`);
  return user;
}

export function insertUser({ accounts, ...user }: Omit<User, "status" | "addedAt">, nowMs: number): Statement {
  const times = { createdAt: new Date(nowMs), updatedAt: new Date(nowMs) };
  return build.insert(users).values({ ...user, ...times, name: user.email, accounts: accounts && JSON.stringify(accounts) });
}

const updateUser = ({ id }: User, nowMs: number, change: Partial<typeof users.$inferInsert>): Statement =>
  build
    .update(users)
    .set({ ...change, updatedAt: new Date(nowMs) })
    .where(eq(users.id, id));

/** Checked inside the commit, so that two admins who demote each other at once do not both succeed. */
async function commitKeepingAnAdmin(store: Store, user: User, event: NewEvent, statements: Statement[]): Promise<void> {
  const isUser = eq(users.id, user.id);
  const notTheLast = or(
    notExists(usersWhere(isManager, isUser)),
    exists(usersWhere(isManager, ne(users.id, user.id), hasPassword)),
  );
  if (await isCommitted(store.append([event], [requireRow(usersWhere(isUser)), requireThat(notTheLast), ...statements]))) return;
  await findUser(store.db, user.email);
  throw refusal(
    "request_conflict",
    `${user.email} is the last admin of all accounts. First add another, and have them set a password.`,
  );
}

async function commitToUser(store: Store, user: User, event: NewEvent, statements: Statement[]): Promise<void> {
  const commit = store.append([event], [requireRow(usersWhere(eq(users.id, user.id))), ...statements]);
  if (!(await isCommitted(commit))) throw refusal("not_found", `There is no user ${user.email}.`);
}

export async function listUsers(db: Database, actor: Actor): Promise<User[]> {
  authorizeManagingUsers(actor);
  return readUsers(db);
}

export async function addUser(
  { store, clock }: AuthWriter,
  actor: Actor,
  request: UserAccess,
  password?: string,
): Promise<SignInGrant> {
  authorizeManagingUsers(actor);
  const { email, role } = request;
  const accounts = await existingAccounts(store, request.accounts);
  const id = randomUUID();
  const nowMs = clock.nowMs();
  const { token, statements } = await replaceCredentials(id, nowMs, password);
  const row = insertUser({ id, email, role, accounts }, nowMs);
  const event = newEvent("user.added", iso(nowMs), { email, role, accounts, by: actor.name });
  if (!(await isCommitted(store.append([event], [row, ...statements]))))
    throw refusal("already_exists", `email: ${email} is already a user.`);
  return { email, token };
}

export async function changeUser({ store, clock }: AuthWriter, actor: Actor, request: UserAccess): Promise<void> {
  authorizeManagingUsers(actor);
  const { email, role } = request;
  const user = await findUser(store.db, email);
  const accounts = await existingAccounts(store, request.accounts);
  if (role === user.role && String(accounts?.toSorted()) === String(user.accounts?.toSorted()) && !accounts === !user.accounts)
    return;
  const commit = role === "admin" && accounts === null ? commitToUser : commitKeepingAnAdmin;
  await commit(store, user, newEvent("user.changed", iso(clock.nowMs()), { email, role, accounts, by: actor.name }), [
    updateUser(user, clock.nowMs(), { role, accounts: accounts && JSON.stringify(accounts) }),
  ]);
}

export async function setUserDisabled(
  { store, clock }: AuthWriter,
  actor: Actor,
  { email, disabled }: { email: string; disabled: boolean },
): Promise<void> {
  authorizeManagingUsers(actor);
  const user = await findUser(store.db, email);
  if (disabled === (user.status === "disabled")) return;
  const commit = disabled ? commitKeepingAnAdmin : commitToUser;
  await commit(
    store,
    user,
    newEvent(disabled ? "user.disabled" : "user.enabled", iso(clock.nowMs()), { email, by: actor.name }),
    [updateUser(user, clock.nowMs(), { disabled }), endSessions(user.id)],
  );
}

export async function removeUser({ store, clock }: AuthWriter, actor: Actor, email: string): Promise<void> {
  authorizeManagingUsers(actor);
  const user = await findUser(store.db, email);
  await commitKeepingAnAdmin(store, user, newEvent("user.removed", iso(clock.nowMs()), { email, by: actor.name }), [
    endSessions(user.id),
    ...dropPassword(user.id),
    build.delete(savedViews).where(eq(savedViews.owner, email)),
    build.delete(users).where(eq(users.id, user.id)),
  ]);
}

/** Ends the user's password, sessions and earlier link at once. */
export async function resetPassword(
  { store, clock }: AuthWriter,
  actor: Actor,
  email: string,
  password?: string,
): Promise<SignInGrant> {
  authorizeManagingUsers(actor);
  // It would sign them out before they saw the link.
  if (email === actor.name) throw refusal("forbidden", "Change your own password under Sessions.");
  const user = await findUser(store.db, email);
  if (user.status === "disabled") throw refusal("request_conflict", `${email} is disabled. Enable them first.`);
  const { token, statements } = await replaceCredentials(user.id, clock.nowMs(), password);
  await commitToUser(store, user, newEvent("password.reset", iso(clock.nowMs()), { email, by: actor.name }), [
    ...statements,
    endSessions(user.id),
    forgetAttempts(email),
  ]);
  return { email, token };
}
