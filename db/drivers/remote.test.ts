import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "@/db/open";

test.each([
  ["refuses the token", (response) => response.writeHead(401).end()],
  ["fails", (response) => response.writeHead(503).end()],
  ["drops the connection", (response) => response.destroy()],
])("a server that %s is storage_unavailable, and the token is not shown", async (_, answer) => {
  const tokens = [];
  const server = createServer((request, response) => {
    tokens.push(request.headers.authorization);
    answer(response);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const host = `127.0.0.1:${server.address().port}`;

  const error = await openDatabase(`http://${host}?authToken=s3cret`).catch((caught) => caught);

  expect(error).toMatchObject({ code: "storage_unavailable", message: expect.stringContaining(host) });
  expect(error.message).not.toContain("s3cret");
  expect(tokens[0]).toBe("Bearer s3cret");
});
