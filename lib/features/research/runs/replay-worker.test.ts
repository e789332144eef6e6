import { expect, onTestFinished, test } from "vitest";
import type { Actor } from "@/lib/core/actor";
import { openDesk } from "@/lib/features/desk";
import { replayWorker } from "./replay-worker";

test.each<Actor>([
  { name: "an agent", role: "agent", accounts: null },
  { name: "an analyst", role: "analyst", accounts: null },
  { name: "one account's operator", role: "operator", accounts: ["A"] },
])("$name cannot start a replay", async (actor) => {
  const desk = await openDesk({ location: ":memory:", clock: { nowMs: Date.now }, publicUrl: () => "", env: {} });
  onTestFinished(desk.close);
  await expect(replayWorker.prepare({}, { desk, actor, dataDir: "" })).rejects.toMatchObject({ code: "forbidden" });
});
