import { expect, onTestFinished, test } from "vitest";
import { readEvents } from "@/db/log";
import { openDatabase } from "@/db/open";
import { Store } from "@/db/store";
import { COMMAND_LINE } from "@/lib/core/actor";
import { virtualClock } from "@/lib/core/time";
import { addKey, findLiveKey, listKeys, revokeKey } from "./keys";

async function setUp() {
  const db = await openDatabase(":memory:");
  onTestFinished(() => db.close());
  const clock = virtualClock(0);
  const writer = { store: new Store(db, clock), clock };
  const add = (name?) => addKey(writer, COMMAND_LINE, { role: "analyst", name });
  return { db, writer, add, revoke: (name) => revokeKey(writer, COMMAND_LINE, name) };
}

test("a key works until it is revoked, both are logged once, and its secret is stored nowhere", async () => {
  const { db, add, revoke } = await setUp();
  const { key } = await add();
  expect(await findLiveKey(db, key)).toMatchObject({ name: "analyst-1", role: "analyst", accounts: null });

  await revoke("analyst-1");
  await revoke("analyst-1");

  expect(await findLiveKey(db, key)).toBeNull();
  const events = await readEvents(db, 0, 10);
  expect(events.map(({ type }) => type)).toEqual(["key.added", "key.revoked"]);
  expect(JSON.stringify([events, await db.all("SELECT * FROM api_keys")])).not.toContain(key.slice(3));
});

test("a name is free again once its key is revoked, but a number is not handed out twice", async () => {
  const { db, add, revoke } = await setUp();
  await add();
  await expect(add("analyst-1")).rejects.toMatchObject({ code: "already_exists" });
  await revoke("analyst-1");

  expect((await add()).name).toBe("analyst-2");
  const replacement = await add("analyst-1");
  await revoke("analyst-1");
  expect(await findLiveKey(db, replacement.key)).toBeNull();
});

test("keys added at once get different names, and one event each", async () => {
  const { db, add } = await setUp();
  const keys = await Promise.all([add(), add(), add()]);
  expect(keys.map(({ name }) => name).sort()).toEqual(["analyst-1", "analyst-2", "analyst-3"]);
  expect(await readEvents(db, 0, 10)).toHaveLength(3);
});

test("only an admin manages keys", async () => {
  const { db, writer, add } = await setUp();
  const operator = { name: "operator-1", role: "operator", accounts: null };
  await add();
  await expect(addKey(writer, operator, { role: "operator" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(revokeKey(writer, operator, "analyst-1")).rejects.toMatchObject({ code: "forbidden" });
  await expect(listKeys(db, operator)).rejects.toMatchObject({ code: "forbidden" });
});
