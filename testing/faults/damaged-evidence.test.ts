// @module-tag slow
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { parseKept } from "@/lib/features/audit/audit-runs";
import { exportLines } from "@/lib/features/audit/export/export";
import { checkpointNow } from "@/lib/features/audit/signing/days";
import { verifyToken } from "@/lib/features/audit/timestamps/verify-token";
import { verifyExport } from "@/lib/features/audit/verify/verify-export";
import { startLocalAuthority } from "../fakes/fake-timestamp-authority";
import { openSignedLog } from "../support/signed-log";
import { damagedBytes, damagedText, SEEDED } from "./damage";

async function signedLog() {
  const log = await openSignedLog();
  await log.add(3);
  return { db: log.db, checkpoint: await checkpointNow(...log.signing) };
}

const eventsIn = (lines) =>
  lines
    .filter((line) => line.trim() !== "")
    .map((line) => JSON.parse(line.trim()))
    .filter((line) => !("kind" in line));

test("a damaged export verifies only if its events are unchanged", async () => {
  const { db, checkpoint } = await signedLog();
  const good = [];
  for await (const line of exportLines(db, checkpoint)) good.push(JSON.stringify(line));
  expect(await verifyExport(good)).toMatchObject({ verified: true });

  const property = fc.asyncProperty(damagedText(good.join("\n")), async (damaged) => {
    const lines = damaged.split("\n");
    if ((await verifyExport(lines)).verified) expect(eventsIn(lines)).toEqual(eventsIn(good));
  });
  await fc.assert(property, SEEDED);
});

test("a damaged checkpoint that is pasted in is read, or refused with its line", async () => {
  const { checkpoint } = await signedLog();
  expect(parseKept(JSON.stringify(checkpoint)).checkpoints).toEqual([checkpoint]);
  const property = fc.property(damagedText(JSON.stringify(checkpoint)), (damaged) => {
    try {
      parseKept(damaged);
    } catch (error) {
      expect(error).toMatchObject({ code: "invalid_input", message: expect.stringMatching(/^Line \d/) });
    }
  });
  fc.assert(property, SEEDED);
});

test("a damaged timestamp is refused, or still says what the authority said", async () => {
  const authority = await startLocalAuthority();
  onTestFinished(() => authority.close());
  const hash = "ab".repeat(32);
  const token = authority.reply(authority.openssl(`ts -query -digest ${hash} -sha256 -cert`), "-token_out");
  const check = (bytes) => verifyToken(bytes, { hash, trusted: [authority.certificates] });
  const good = check(token);
  expect(good.ok).toBe(true);

  const property = fc.property(damagedBytes(token), (damaged) => {
    const result = check(damaged);
    if (result.ok) expect(result).toEqual(good);
  });
  fc.assert(property, SEEDED);
});
