// @module-tag slow
import { expect, test } from "vitest";
import { Store } from "@/db/store";
import { type Actor, COMMAND_LINE } from "@/lib/core/actor";
import { DAY_MS, virtualClock } from "@/lib/core/time";
import { openForTest, temporaryPath } from "@/testing/support/database";
import { clientAddress } from "./client-address";
import { addKey, listKeys, revokeKey } from "./keys";
import { listSessions, revokeSession } from "./open-sessions";
import { changePassword, setPasswordByLink } from "./passwords";
import { createSessions } from "./sessions";
import { countAttempt } from "./throttle";
import { addUser, changeUser, listUsers, removeUser, resetPassword, setUserDisabled } from "./users";

const [ONE, TWO] = ["one@example.com", "two@example.com"];
const PASSWORD = "correct horse battery";

async function install(path = temporaryPath()) {
  const db = await openForTest(path);
  const clock = virtualClock(Date.now());
  const writer = { store: new Store(db, clock), clock };
  const sessions = createSessions({
    db,
    clock,
    secret: "0123456789abcdef".repeat(4),
    publicUrl: "http://127.0.0.1:4400",
    onError() {},
  });
  return {
    path,
    db,
    clock,
    writer,
    sessions,
    log: () => db.all<{ type: string; body: string }>("SELECT type, body FROM events ORDER BY seq"),
    add: (email: string, role: "admin" | "analyst") => addUser(writer, COMMAND_LINE, { email, role }, PASSWORD),
    async signIn(email: string, password = PASSWORD) {
      const cookies = await sessions.signIn({ email, password }, new Headers());
      return new Headers({ cookie: cookies.map(({ name, value }) => `${name}=${encodeURIComponent(value)}`).join("; ") });
    },
  };
}

test("a link works once and for a day, and no secret enters the log", async () => {
  const { writer, clock, log } = await install();
  const { token } = await addUser(writer, COMMAND_LINE, { email: ONE, role: "analyst" });
  const uses = await Promise.allSettled([1, 2].map(() => setPasswordByLink(writer, { token, password: PASSWORD })));
  expect(uses.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const late = await resetPassword(writer, COMMAND_LINE, ONE);
  clock.advanceMs(DAY_MS);
  await expect(setPasswordByLink(writer, { token: late.token, password: PASSWORD })).rejects.toMatchObject({ code: "forbidden" });
  expect((await log()).map(({ type }) => type)).toEqual(["user.added", "password.set", "password.reset"]);
  expect(JSON.stringify(await log())).not.toMatch(new RegExp(`${token}|${late.token}|${PASSWORD}`));
});

test("one admin always remains, even when two processes remove one each", async () => {
  const { path, db, writer, add } = await install();
  const other = await install(path);
  await Promise.all([add(ONE, "admin"), add(TWO, "admin")]);
  await Promise.allSettled([removeUser(writer, COMMAND_LINE, ONE), removeUser(other.writer, COMMAND_LINE, TWO)]);
  const left = await listUsers(db, COMMAND_LINE);
  expect(left).toHaveLength(1);
  const email = String(left[0]?.email);
  await addUser(writer, COMMAND_LINE, { email: "invited@example.com", role: "admin" });
  await expect(changeUser(writer, COMMAND_LINE, { email, role: "analyst" })).rejects.toThrow("last admin");
  await expect(setUserDisabled(writer, COMMAND_LINE, { email, disabled: true })).rejects.toThrow("last admin");
});

test("a disabled user is signed out, and stays out until enabled", async () => {
  const { writer, sessions, add, signIn } = await install();
  await add(ONE, "analyst");
  const headers = await signIn(ONE);
  await setUserDisabled(writer, COMMAND_LINE, { email: ONE, disabled: true });
  await expect(signIn(ONE)).rejects.toThrow("disabled");
  await setUserDisabled(writer, COMMAND_LINE, { email: ONE, disabled: false });
  expect(await sessions.actorOf(headers)).toBeNull();
  expect(await sessions.actorOf(await signIn(ONE))).toMatchObject({ name: ONE });
});

test("a new password needs the old one, and ends the other sessions", async () => {
  const { db, clock, writer, sessions, add, signIn } = await install();
  await add(ONE, "analyst");
  const session = await sessions.sessionOf(await signIn(ONE));
  if (!session) throw new Error("not signed in");
  await signIn(ONE);
  await expect(changePassword(writer, session, { current: "wrong", password: "another long one" })).rejects.toThrow(
    "current password",
  );
  await changePassword(writer, session, { current: PASSWORD, password: "another long one" });
  expect(await listSessions(db, clock, session.actor)).toMatchObject([{ id: session.id }]);
  await expect(signIn(ONE)).rejects.toMatchObject({ code: "unauthorized" });
});

test("an admin of some accounts reaches no user, and no wider key or other's session", async () => {
  const { db, clock, writer, add, signIn } = await install();
  const limited: Actor = { name: TWO, role: "admin", accounts: ["main"] };
  await add(ONE, "admin");
  await signIn(ONE);
  const key = await addKey(writer, COMMAND_LINE, { role: "operator" });
  const [session] = await listSessions(db, clock, COMMAND_LINE);
  const results = await Promise.allSettled([
    changeUser(writer, limited, { email: TWO, role: "admin" }),
    resetPassword(writer, limited, ONE),
    addKey(writer, limited, { role: "operator" }),
    addKey(writer, limited, { role: "agent", accounts: ["main", "other"] }),
    revokeKey(writer, limited, key.id),
    revokeSession(writer, limited, String(session?.id)),
  ]);
  expect(results.map((result) => result.status === "rejected" && result.reason.code)).toEqual([
    ...Array(4).fill("forbidden"),
    "not_found",
    "not_found",
  ]);
  expect([...(await listKeys(db, limited)), ...(await listSessions(db, clock, limited))]).toEqual([]);
});

test("two revokes of a key at once are logged once", async () => {
  const { writer, log } = await install();
  const { id } = await addKey(writer, COMMAND_LINE, { role: "analyst" });
  await Promise.all([revokeKey(writer, COMMAND_LINE, id), revokeKey(writer, COMMAND_LINE, id)]);
  expect((await log()).map(({ type }) => type)).toEqual(["key.added", "key.revoked"]);
});

test("ten tries at an email, however many come at once, make every process wait", async () => {
  const { path, db, clock, add } = await install();
  await add(ONE, "admin");
  const tries = await Promise.allSettled(Array.from({ length: 15 }, (_, n) => countAttempt(db, clock, ONE, `client-${n}`)));
  expect(tries.filter(({ status }) => status === "fulfilled")).toHaveLength(10);
  const other = await install(path);
  await expect(other.signIn(ONE)).rejects.toThrow("Try again in 5 minutes.");
  other.clock.advanceMs(300_000);
  expect(await other.sessions.actorOf(await other.signIn(ONE))).toMatchObject({ name: ONE });
});

test("a client that tries fifty emails waits, and others do not", async () => {
  const { db, clock } = await install(":memory:");
  for (let n = 0; n < 50; n++) await countAttempt(db, clock, `${n}@example.com`, "192.0.2.1");
  clock.advanceMs(270_000);
  await expect(countAttempt(db, clock, ONE, "192.0.2.1")).rejects.toThrow("Try again in 30 seconds.");
  await expect(countAttempt(db, clock, ONE, "192.0.2.2")).resolves.toBeUndefined();
});

test("only a proxy on this machine can name the client", () => {
  expect(clientAddress("::ffff:127.0.0.1", "192.0.2.9, 192.0.2.1")).toBe("192.0.2.1");
  expect(clientAddress("192.0.2.5", "192.0.2.1")).toBe("192.0.2.5");
});

test("a removed user's saved views do not pass to the next user of that email", async () => {
  const { db, writer, add } = await install();
  for (const email of [ONE, TWO]) await add(email, "analyst");
  await db.commit([
    { sql: "INSERT INTO saved_views (owner, name, search) SELECT email, 'mine', 'account=main' FROM users", args: [] },
  ]);
  await removeUser(writer, COMMAND_LINE, ONE);
  expect(await db.all("SELECT owner FROM saved_views")).toEqual([{ owner: TWO }]);
});
