// @module-tag slow
import { expect, onTestFinished, test } from "vitest";
import { answerHold } from "@/lib/gate/decide/approve";
import { SUPERVISED } from "./agents";
import { DEMO_OPERATOR } from "./context";
import { startLiveDemo } from "./live";

const PATIENTLY = { timeout: 30_000 };

test("keeps deciding, has a hold whose approval is sent, and replaces it", { timeout: 120_000 }, async () => {
  const errors: unknown[] = [];
  const { desk, stop } = await startLiveDemo(":memory:", { speed: 20, onError: (error) => errors.push(error) });
  onTestFinished(stop);
  const waiting = async () => Object.entries((await desk.store.load(SUPERVISED.account))?.holds ?? {});
  const decisions = async () => (await desk.db.all("select id from decisions")).length;
  const atStart = await decisions();

  const holds = await waiting();
  expect(holds.length).toBeGreaterThan(0);
  for (const [id, { fingerprint }] of holds) {
    expect(await answerHold(desk.gate, DEMO_OPERATOR, id, { fingerprint, approve: true })).toMatchObject({
      verdict: "allowed",
      hold: { status: "approved" },
    });
  }
  await expect.poll(async () => (await waiting()).length, PATIENTLY).toBeGreaterThan(0);
  await expect.poll(decisions, PATIENTLY).toBeGreaterThan(atStart + 15);
  await stop();
  expect(errors).toEqual([]);
});
