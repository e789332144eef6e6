import { onTestFinished } from "vitest";
import { readEvents } from "@/db/log";
import type { ActionInput } from "@/lib/core/action";
import { COMMAND_LINE } from "@/lib/core/actor";
import { type Decision, proposalSchema } from "@/lib/core/messages/decisions";
import { type MandateInput, mandateSchema } from "@/lib/core/rules";
import { type VirtualClock, virtualClock } from "@/lib/core/time";
import { openDesk } from "@/lib/features/desk";
import { openAccount } from "@/lib/gate/accounts/open-account";
import { propose } from "@/lib/gate/decide/propose";
import { takeSnapshot } from "@/lib/gate/decide/take-snapshot";
import type { Desk } from "@/lib/gate/desk";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { type FakeAlpaca, startFakeAlpaca } from "../fakes/alpaca/fake-alpaca";
import { temporaryPath } from "./database";
import { ACCOUNT, AGENT } from "./desk";

interface AlpacaDesk extends Desk {
  fake: FakeAlpaca;
  clock: VirtualClock;
  /** As the agent, on a new snapshot if the action needs one. */
  propose(requestId: string, action: ActionInput): Promise<Decision>;
  /** Lets time go by, then makes one background pass. */
  pass(seconds?: number): Promise<void>;
  /** The kind of every break so far. */
  breaks(): Promise<string[]>;
  /** What stands at the broker, such as "stop 10 at 95". */
  standing(): string[];
  /** A desk on the same file and broker, which shares no memory with this one. */
  openAnother(): Promise<AlpacaDesk>;
}

async function connect(location: string, clock: VirtualClock, fake: FakeAlpaca): Promise<AlpacaDesk> {
  // The tests inject faults on purpose, and judge them by the state that they leave.
  const desk = await openDesk({ location, clock, env: fake.env, publicUrl: () => "http://127.0.0.1:4400", onError: () => {} });
  onTestFinished(() => desk.close());
  return {
    ...desk,
    fake,
    clock,
    async propose(requestId, action) {
      const snapshotId = action.type === "order" ? (await takeSnapshot(desk.gate, AGENT, { account: ACCOUNT })).id : undefined;
      return propose(desk.gate, AGENT, proposalSchema.parse({ account: ACCOUNT, requestId, snapshotId, action }));
    },
    async pass(seconds = 4) {
      clock.advanceMs(seconds * 1000);
      await syncAccount(desk.gate, ACCOUNT);
    },
    async breaks() {
      const events = await readEvents(desk.db, 0, Number.MAX_SAFE_INTEGER);
      return events.flatMap((event) => (event.type === "break.recorded" ? [event.body.kind] : []));
    },
    standing: () =>
      fake
        .openOrders()
        .map(({ type, qty, stop_price, limit_price }) => `${type} ${qty} at ${Number(stop_price ?? limit_price)}`)
        .sort(),
    openAnother: () => connect(location, clock, fake),
  };
}

/** One account at a fake Alpaca of its own, where ACME is quoted at 100. Both are closed when the test ends. */
export async function openAlpacaDesk(rules: Partial<MandateInput> = {}): Promise<AlpacaDesk> {
  const clock = virtualClock(Date.UTC(2026, 0, 5, 15));
  const fake = await startFakeAlpaca({ clock });
  onTestFinished(() => fake.close());
  const desk = await connect(temporaryPath(), clock, fake);
  const mandate = mandateSchema.parse({ symbols: ["ACME", "BTC/USD"], requireStop: true, ...rules });
  await openAccount(desk, COMMAND_LINE, { venue: "alpaca", id: ACCOUNT, accountId: fake.accountId, mandate });
  return desk;
}
