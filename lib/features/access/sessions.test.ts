// @module-tag slow
import { inspect } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { isConflict } from "@/db/database";
import { openDatabase } from "@/db/open";
import { Store } from "@/db/store";
import { DAY_MS, virtualClock } from "@/lib/core/time";
import { createFirstUser, hasUsers, issueSetupToken } from "./first-user";
import { createSessions, type SessionCookie } from "./sessions";

const ADMIN = { email: "admin@example.com", password: "correct horse battery" };

async function install(publicUrl = "http://127.0.0.1:4400") {
  const db = await openDatabase(":memory:");
  onTestFinished(() => db.close());
  const clock = virtualClock(Date.parse("2026-03-02T15:00:00Z"));
  const token = await issueSetupToken(db, clock);
  const sessions = createSessions({ db, clock, secret: "0123456789abcdef".repeat(4), publicUrl, onError: console.error });
  return {
    db,
    clock,
    sessions,
    setUp: (input = {}) => createFirstUser({ store: new Store(db, clock), clock }, { token, ...ADMIN, ...input }),
  };
}

const sending = (cookies: SessionCookie[]) =>
  new Headers({ cookie: cookies.map(({ name, value }) => `${name}=${encodeURIComponent(value)}`).join("; ") });

test("the first user signs in as an administrator, and signing out ends the session itself", async () => {
  const { sessions, setUp } = await install();
  await setUp();
  const headers = sending(await sessions.signIn({ ...ADMIN, email: " Admin@Example.com " }, new Headers()));
  expect(await sessions.actorOf(headers)).toEqual({ name: ADMIN.email, person: ADMIN.email, role: "admin", accounts: null });

  await sessions.signOut(headers);
  expect(await sessions.actorOf(headers)).toBeNull();
});

test("a change of role or accounts applies to a session that is already open", async () => {
  const { db, sessions, setUp } = await install();
  await setUp();
  const headers = sending(await sessions.signIn(ADMIN, new Headers()));
  await db.commit([{ sql: `UPDATE users SET role = 'analyst', accounts = '["main"]'`, args: [] }]);
  expect(await sessions.actorOf(headers)).toMatchObject({ role: "analyst", accounts: ["main"] });
});

test("of several set-ups at once, from two links, one makes a user", async () => {
  const { db, clock, setUp } = await install();
  const token = await issueSetupToken(db, clock);
  const attempts = [{}, { email: "two@example.com" }, { token, email: "three@example.com" }, { token }];
  const results = await Promise.allSettled(attempts.map(setUp));

  expect(results.map((result) => (result.status === "rejected" ? result.reason.code : "made")).sort()).toEqual([
    "forbidden",
    "forbidden",
    "forbidden",
    "made",
  ]);
  expect(await db.all("SELECT 1 FROM users")).toHaveLength(1);
  expect(await issueSetupToken(db, clock)).toBeNull();
});

test("a short password, a wrong link and an old link make no user", async () => {
  const { db, clock, setUp } = await install();
  await expect(setUp({ password: "short" })).rejects.toThrow("password: expected at least 10 characters");
  await expect(setUp({ token: "abc" })).rejects.toMatchObject({ code: "forbidden" });
  clock.advanceMs(DAY_MS);
  await expect(setUp()).rejects.toMatchObject({ code: "forbidden" });
  expect(await hasUsers(db)).toBe(false);
});

test.each([
  ["https://gate.example.com", true],
  ["http://127.0.0.1:4400", false],
])("at %s the cookie's Secure flag is %s", async (publicUrl, secure) => {
  const { sessions, setUp } = await install(publicUrl);
  await setUp();
  const [cookie] = await sessions.signIn(ADMIN, new Headers());
  expect({ secure: Boolean(cookie?.options.secure), httpOnly: cookie?.options.httpOnly }).toEqual({ secure, httpOnly: true });
});

test("an error from better-auth's own queries keeps its code and quotes none of their values", async () => {
  const { db, sessions, setUp } = await install();
  await setUp();
  const { id } = await db.get("SELECT id FROM users");
  await db.commit([{ sql: "CREATE TRIGGER refuse BEFORE INSERT ON sessions BEGIN SELECT RAISE(ABORT, 'no'); END", args: [] }]);
  const error = await sessions.signIn(ADMIN, new Headers()).catch((error) => error);
  // The token is not known here, but the user's id is a value of the same insert.
  expect(inspect(error)).not.toContain(id);
  expect(isConflict(error)).toBe(true);
});
