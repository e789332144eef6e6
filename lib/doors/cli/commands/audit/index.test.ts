import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { proposalSchema } from "@/lib/core/messages/decisions";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import { openScratch, type Scratch } from "@/testing/doors/scratch";

async function decide({ env }: Scratch) {
  const { desk, close } = await openRuntime(readConfig(env), env);
  const { id: snapshotId } = await takeSnapshot(desk.gate, COMMAND_LINE, { account: "main" });
  const action = { type: "order", symbol: "X", side: "buy", qty: 3 };
  const proposal = proposalSchema.parse({ account: "main", requestId: "first", snapshotId, action });
  return (await propose(desk.gate, COMMAND_LINE, proposal).finally(close)).id;
}

test("a bundle verifies where there is no database, an edited one does not, and no file is replaced", async () => {
  const [owner, reviewer] = [openScratch(), openScratch()];
  await owner.addAccount("main", 1000);
  const id = await decide(owner);
  const file = join(owner.dir, "bundle.html");
  await owner.json("audit", "bundle", id, "--out", file);
  const key = reviewer.file("signer.pem", (await owner.run("audit", "key")).out);
  const page = readFileSync(file, "utf8");

  expect(await reviewer.json("audit", "verify", file, "--key", key)).toMatchObject({ verified: true });
  const saved = join(reviewer.dir, "utf-16.html");
  writeFileSync(saved, `\uFEFF${page.replaceAll("\n", "\r\n")}`, "utf16le");
  expect(await reviewer.json("audit", "verify", saved)).toMatchObject({ verified: true });
  const edited = await reviewer.run("audit", "verify", reviewer.file("edited.html", page.replace("3 of 3", "2 of 3")));
  expect(edited).toMatchObject({ status: 1, out: expect.stringContaining("2 of 3") });

  expect(await owner.run("audit", "bundle", id, "--out", file)).toMatchObject({
    status: 2,
    err: expect.stringContaining("exists"),
  });
  expect(readFileSync(file, "utf8")).toBe(page);
  expect(await owner.run("audit", "bundle", "nothing")).toMatchObject({
    status: 2,
    err: expect.stringContaining("no such decision"),
  });
});
