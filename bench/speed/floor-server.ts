// The least that any durable gate must do: parse the request, then write 4 KB in two commits, one before a send and one after.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import Libsql from "libsql";

const HALF = "x".repeat(2048);

const db = new Libsql(join(process.env.COUNTERSIGN_DATA ?? "", "floor.db"));
db.exec(
  "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (seq INTEGER PRIMARY KEY, request TEXT, body TEXT)",
);
const [begin, insert, commit] = [
  db.prepare("BEGIN IMMEDIATE"),
  db.prepare("INSERT INTO log (request, body) VALUES (?, ?)"),
  db.prepare("COMMIT"),
];
const waiting: { requestId: string; resolve(): void }[] = [];

function commitWaiting(): void {
  const batch = waiting.splice(0);
  begin.run([]);
  for (const { requestId } of batch) insert.run([requestId, HALF]);
  commit.run([]);
  for (const { resolve } of batch) resolve();
}

const store = (requestId: string): Promise<void> =>
  new Promise((resolve) => {
    if (waiting.push({ requestId, resolve }) === 1) setImmediate(commitWaiting);
  });

const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on("data", (chunk: Buffer) => chunks.push(chunk));
  request.on("end", async () => {
    const { requestId } = JSON.parse(Buffer.concat(chunks).toString()) as { requestId: string };
    await store(requestId);
    await store(requestId);
    response.end(JSON.stringify({ requestId }));
  });
});
server.listen(0, "127.0.0.1", () => process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
process.once("disconnect", () => process.exit(0));
