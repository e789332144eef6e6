import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Database, Statement } from "@/db/database";
import type { Store } from "@/db/store";
import type { Actor } from "@/lib/core/actor";
import { refusal } from "@/lib/core/errors";
import { type NewEvent, newEvent } from "@/lib/core/events/events";
import { accountIdSchema } from "@/lib/core/names";
import { type IsoTime, iso } from "@/lib/core/time";
import { Email } from "./credentials";
import { dropPassword, endSessions, newWayIn } from "./passwords";
import { type AuthWriter, landed, requireRow } from "./precondition";
import { accountsOf, authorizeManagingUsers, existingAccounts, USER_ROLES, type UserRole } from "./reach";
import { forgetAttempts } from "./throttle";

/** Without `accounts`, the user reaches all. */
export const userAccessSchema = z.strictObject({
  email: Email,
  role: z.enum(USER_ROLES),
  accounts: z.array(accountIdSchema).min(1, "choose at least one account").max(1000).optional(),
});
export type UserAccess = z.output<typeof userAccessSchema>;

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
export interface WayIn {
  email: string;
  token: string | null;
}

type UserRow = Omit<User, "accounts" | "addedAt"> & { accounts: string | null; addedMs: number };

const HAS_PASSWORD = "EXISTS (SELECT 1 FROM credentials WHERE user_id = users.id)";
const SELECT_USERS = `SELECT id, email, role, accounts, created_at AS addedMs,
  CASE WHEN disabled THEN 'disabled' WHEN ${HAS_PASSWORD} THEN 'active' ELSE 'invited' END AS status FROM users`;
const MANAGERS = `SELECT 1 FROM users WHERE role = 'admin' AND accounts IS NULL AND NOT disabled`;

const userOf = ({ accounts, addedMs, ...row }: UserRow): User => ({
  ...row,
  accounts: accountsOf(accounts),
  addedAt: iso(addedMs),
});

async function findUser(db: Database, email: string): Promise<User> {
  const row = await db.get<UserRow>(`${SELECT_USERS} WHERE email = ?`, [email]);
  if (!row) throw refusal("not_found", `There is no user ${email}.`);
  return userOf(row);
}

/** Checked inside the commit, so that two admins who demote each other at once do not both succeed. */
async function commitKeepingAnAdmin(store: Store, user: User, event: NewEvent, statements: Statement[]): Promise<void> {
  const notTheLast = requireRow(
    `SELECT 1 FROM users AS target WHERE id = ? AND (NOT EXISTS (${MANAGERS} AND id = target.id) OR EXISTS (${MANAGERS} AND id <> target.id AND ${HAS_PASSWORD}))`,
    [user.id],
  );
  if (await landed(store.append([event], [notTheLast, ...statements]))) return;
  await findUser(store.db, user.email);
  throw refusal(
    "request_conflict",
    `${user.email} is the last admin of all accounts. First add another, and have them set a password.`,
  );
}

async function commitToUser(store: Store, user: User, event: NewEvent, statements: Statement[]): Promise<void> {
  const commit = store.append([event], [requireRow("SELECT 1 FROM users WHERE id = ?", [user.id]), ...statements]);
  if (!(await landed(commit))) throw refusal("not_found", `There is no user ${user.email}.`);
}

export async function listUsers(db: Database, actor: Actor): Promise<User[]> {
  authorizeManagingUsers(actor);
  return (await db.all<UserRow>(`${SELECT_USERS} ORDER BY email`)).map(userOf);
}

export async function addUser(
  { store, clock }: AuthWriter,
  actor: Actor,
  request: UserAccess,
  password?: string,
): Promise<WayIn> {
  authorizeManagingUsers(actor);
  const { email, role } = request;
  const accounts = await existingAccounts(store, request.accounts);
  const id = randomUUID();
  const nowMs = clock.nowMs();
  const { token, statements } = await newWayIn(id, nowMs, password);
  const row = {
    sql: "INSERT INTO users (id, name, email, role, accounts, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
    args: [id, email, email, role, accounts && JSON.stringify(accounts), nowMs, nowMs],
  };
  const event = newEvent("user.added", iso(nowMs), { email, role, accounts, by: actor.name });
  if (!(await landed(store.append([event], [row, ...statements]))))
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
    {
      sql: "UPDATE users SET role = ?, accounts = ?, updated_at = ? WHERE id = ?",
      args: [role, accounts && JSON.stringify(accounts), clock.nowMs(), user.id],
    },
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
    [
      { sql: "UPDATE users SET disabled = ?, updated_at = ? WHERE id = ?", args: [Number(disabled), clock.nowMs(), user.id] },
      endSessions(user.id),
    ],
  );
}

export async function removeUser({ store, clock }: AuthWriter, actor: Actor, email: string): Promise<void> {
  authorizeManagingUsers(actor);
  const user = await findUser(store.db, email);
  await commitKeepingAnAdmin(store, user, newEvent("user.removed", iso(clock.nowMs()), { email, by: actor.name }), [
    endSessions(user.id),
    ...dropPassword(user.id),
    { sql: "DELETE FROM saved_views WHERE owner = ?", args: [email] },
    { sql: "DELETE FROM users WHERE id = ?", args: [user.id] },
  ]);
}

/** Ends the user's password, sessions and earlier link at once. */
export async function resetPassword(
  { store, clock }: AuthWriter,
  actor: Actor,
  email: string,
  password?: string,
): Promise<WayIn> {
  authorizeManagingUsers(actor);
  // It would sign them out before they saw the link.
  if (email === actor.name) throw refusal("forbidden", "Change your own password under Sessions.");
  const user = await findUser(store.db, email);
  if (user.status === "disabled") throw refusal("request_conflict", `${email} is disabled. Enable them first.`);
  const { token, statements } = await newWayIn(user.id, clock.nowMs(), password);
  await commitToUser(store, user, newEvent("password.reset", iso(clock.nowMs()), { email, by: actor.name }), [
    ...statements,
    endSessions(user.id),
    forgetAttempts(email),
  ]);
  return { email, token };
}
