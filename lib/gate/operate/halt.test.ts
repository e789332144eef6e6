import { once } from "node:events";
import { expect, test, vi } from "vitest";
import { ACCOUNT, buy, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { halt, resume } from "./halt";

test.each(["pause", "full"])(
  "a %s halt returns while a read hangs, and stops the proposal that waits for that read",
  async (level) => {
    const desk = await openTestDesk();
    const { id } = await desk.snapshot();
    const wire = new EventTarget();
    const mended = once(wire, "mended");
    const venue = desk.paper.venueFor(ACCOUNT);
    const read = vi.fn((request, signal) => mended.then(() => venue.read(request, signal)));
    desk.intercept(() => ({ read }));
    const waiting = desk.propose(buy(10), { snapshotId: id });
    await vi.waitUntil(() => read.mock.calls.length > 0);

    await halt(desk.gate, OPERATOR, { account: ACCOUNT, level });
    expect(await desk.events("halt.set")).toMatchObject([{ body: { level, by: "operator-1" } }]);
    expect(read.mock.calls[0][1].aborted).toBe(false);

    wire.dispatchEvent(new Event("mended"));
    expect(await waiting).toMatchObject({ verdict: "rejected", codes: ["halted"], order: null });
  },
);

test("a resume does not lift the pause for a forced trade that its own read is the first to find", async () => {
  const desk = await openTestDesk({ positions: { ACME: "10" } });
  await halt(desk.gate, OPERATOR, { level: "pause" });
  await desk.paper.fill(ACCOUNT, { symbol: "ACME", side: "sell", qty: "4", price: "100", forced: true });
  await expect(resume(desk.gate, OPERATOR, {})).rejects.toThrow("just forced a trade");
  expect((await desk.propose(buy(4))).codes).toEqual(["halted"]);
  await resume(desk.gate, OPERATOR, {});
  expect((await desk.propose(buy(4))).verdict).toBe("allowed");
});
