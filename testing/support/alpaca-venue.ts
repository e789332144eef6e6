import { onTestFinished } from "vitest";
import { messageOf } from "@/lib/core/errors";
import { clientOrderIdOf, type Instruction, type OrderPayload } from "@/lib/core/order";
import { type VirtualClock, virtualClock } from "@/lib/core/time";
import type { VenueAnswer, VenueRead } from "@/lib/core/venue-read";
import { createAlpacaVenue } from "@/lib/venues/alpaca";
import type { ReadRequest, Venue } from "@/lib/venues/common/venue";
import { type FakeAlpaca, startFakeAlpaca } from "../fakes/alpaca/fake-alpaca";

export const ourId = (nth: number): string => clientOrderIdOf(String(nth).padStart(24, "0"));

interface TestVenue {
  fake: FakeAlpaca;
  clock: VirtualClock;
  venue: Venue;
  errors: string[];
  read(request?: Partial<ReadRequest>): Promise<VenueRead>;
  /** By default a market buy of 10 ACME, under `ourId(nth)`. */
  submit(nth: number, terms?: Partial<OrderPayload>, deadlineMs?: number): Promise<VenueAnswer>;
  instruct(instruction: Instruction): Promise<VenueAnswer>;
  /** A venue on the same fake that has learned nothing. */
  restart(accountId?: string): TestVenue;
}

const DEADLINE_MS = 10_000;

function connect(fake: FakeAlpaca, clock: VirtualClock, accountId: string): TestVenue {
  const errors: string[] = [];
  const onError = (error: unknown): number => errors.push(messageOf(error));
  const venue = createAlpacaVenue({ accountId, live: false }, { clock, env: fake.env, onError });
  const signal = (ms = DEADLINE_MS): AbortSignal => AbortSignal.timeout(ms);
  const buy = { symbol: "ACME", side: "buy", qty: "10", reduceOnly: false } as const;
  return {
    fake,
    clock,
    venue,
    errors,
    read: (request) => venue.read({ symbols: ["ACME"], cursor: null, orders: [], ...request }, signal()),
    submit: (nth, terms, deadlineMs) => venue.submit({ ...buy, clientOrderId: ourId(nth), ...terms }, signal(deadlineMs)),
    instruct: (instruction) => venue.instruct(instruction, signal()),
    restart: (other = accountId) => connect(fake, clock, other),
  };
}

/** The Alpaca venue over a fake of its own, which is closed when the test ends. */
export async function openTestVenue(): Promise<TestVenue> {
  const clock = virtualClock(Date.UTC(2026, 0, 5, 15));
  const fake = await startFakeAlpaca({ clock });
  onTestFinished(() => fake.close());
  return connect(fake, clock, fake.accountId);
}
