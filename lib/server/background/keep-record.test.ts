import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { COMMAND_LINE } from "@/lib/core/actor";
import { DAY_MS, virtualClock } from "@/lib/core/time";
import { readConfig } from "@/lib/doors/runtime/config";
import { openRuntime } from "@/lib/doors/runtime/runtime";
import { addTarget, listTargets } from "@/lib/features/audit/publish/targets";
import { listDays } from "@/lib/features/audit/signing/days";
import { temporaryPath } from "@/testing/support/database";
import { keepRecord } from "./keep-record";

test("the server seals a day that has ended and publishes its checkpoint, unasked", async () => {
  const dataDir = dirname(temporaryPath());
  const runtime = await openRuntime(readConfig({ COUNTERSIGN_DATA: dataDir }));
  const { db, store } = runtime.desk;
  const clock = virtualClock(Date.now());
  vi.spyOn(runtime.clock, "nowMs").mockImplementation(clock.nowMs);
  await addTarget(store, clock, COMMAND_LINE, join(dataDir, "share"));
  const work = keepRecord(runtime, 5);
  onTestFinished(() => work.stop().then(runtime.close));

  clock.advanceMs(DAY_MS);
  await vi.waitFor(async () => expect(await listTargets(db)).toMatchObject([{ result: "Written" }]), 10_000);
  expect(await listDays(db)).toMatchObject([{ firstSeq: 1, lastSeq: 1 }]);
  expect(readdirSync(join(dataDir, "share"))).toHaveLength(1);
});
