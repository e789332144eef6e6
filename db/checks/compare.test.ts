import { expect, test } from "vitest";
import { openForTest } from "@/testing/support/database";
import { differingRows } from "./compare";
import { copyStoredRows, describeTable } from "./view-table";

const NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)";
const run = (db, ...statements) => db.commit(statements.map((sql) => ({ sql, args: [] })));

async function messagesAfter(name, fill, ...changes) {
  const [stored, scratch] = [await openForTest(), await openForTest()];
  await run(stored, fill, ...changes);
  await run(scratch, fill);
  const table = await describeTable(scratch, name);
  await stored.readConsistently((reader) => copyStoredRows(reader, scratch, table));
  const messages = [];
  for await (const { problems } of differingRows(scratch, table)) messages.push(...problems.map(({ message }) => message));
  return messages;
}

test("extra, missing and changed rows are found on any page of a table with a compound key", async () => {
  const fill = `${NUMBERS} INSERT INTO activities SELECT 'account-' || (i % 2), i, i FROM n`;
  const changes = ["UPDATE activities SET id = 'x' WHERE seq = 2", "UPDATE activities SET seq = 0 WHERE seq = 999"];
  expect(await messagesAfter("activities", fill, ...changes)).toEqual([
    'activities (account "account-0", id "x"): the row is stored, but the log gives no such row.',
    'activities (account "account-0", id "2"): the log gives this row, but it is not stored.',
    'activities (account "account-1", id "999"): seq is stored as 0, but the log gives 999.',
  ]);
});

test("a full-text table is compared by rowid, even where its text is not UTF-8", async () => {
  const fill = `${NUMBERS} INSERT INTO decision_search (rowid, words) SELECT i, 'word' FROM n`;
  expect(
    await messagesAfter("decision_search", fill, "UPDATE decision_search SET words = CAST(x'61ff' AS TEXT) WHERE rowid = 1100"),
  ).toEqual(['decision_search (rowid 1100): words is stored as "a\uFFFD", but the log gives "word".']);
});

test("JSON is compared by value, and a difference is named by its path", async () => {
  const fill = `INSERT INTO accounts VALUES ('main', 'paper', 1, '{"halt":null,"ledger":{"cash":"5"}}')`;
  const setCash = (cash) => `UPDATE accounts SET state = '{"ledger":{"cash":"${cash}"},"halt":null}'`;
  expect(await messagesAfter("accounts", fill, setCash(5))).toEqual([]);
  expect(await messagesAfter("accounts", fill, setCash(6))).toEqual([
    'accounts (id "main"): state.ledger.cash is stored as "6", but the log gives "5".',
  ]);
});
