import type { VenueAnswer } from "@/lib/core/venue-read";
import type { Venue } from "../common/venue";
import { type Change, changeFeed, type FeedHost } from "./change";
import { queueCancel, queueInstruction, queueOrder } from "./outbox";
import { readFeed } from "./read";
import { feedStatement } from "./statement";

export const FEED_ADAPTER = "feed";

/** A venue that the user's own system runs: reads give what it last pushed, and calls wait for it to collect them. */
export function feedVenue(host: FeedHost, account: string): Venue {
  const call =
    <Input>(work: (change: Change, input: Input) => VenueAnswer | Promise<VenueAnswer>) =>
    (input: Input, signal: AbortSignal): Promise<VenueAnswer> =>
      changeFeed(host, account, (change) => {
        // A call that its sender gave up on while it queued must not act later.
        signal.throwIfAborted();
        return work(change, input);
      });
  return {
    // The protocol makes both the feed's duty.
    traits: { reduceOnly: true, linkedLegs: false },
    read: (request) => changeFeed(host, account, (change) => readFeed(change, request)),
    statement: (from) => changeFeed(host, account, (change) => feedStatement(change, from)),
    submit: call(queueOrder),
    cancel: call(queueCancel),
    instruct: call(queueInstruction),
  };
}
