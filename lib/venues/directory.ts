import type { Database } from "@/db/database";
import type { AccountConfig, BrokerConfig } from "@/lib/core/state/account-config";
import { ALPACA_ADAPTER, type AlpacaOptions, createAlpacaVenue } from "./alpaca";
import type { Venue, VenueDirectory } from "./common/venue";
import { FEED_ADAPTER, feedVenue } from "./feed";
import { PAPER_ADAPTER, type PaperExchange } from "./paper";

export function createVenueDirectory({
  paper,
  db,
  ...options
}: { paper: PaperExchange; db: Database } & AlpacaOptions): VenueDirectory {
  // One venue for each of the broker's accounts, since it keeps count of that account's requests.
  const alpacaVenues = new Map<string, Venue>();
  function alpacaVenue(broker: BrokerConfig): Venue {
    const key = JSON.stringify([broker.accountId, broker.live, broker.envFile]);
    const venue = alpacaVenues.get(key) ?? createAlpacaVenue(broker, options);
    alpacaVenues.set(key, venue);
    return venue;
  }
  return ({ id, adapter, broker }: AccountConfig) => {
    if (adapter === PAPER_ADAPTER) return paper.venueFor(id);
    if (adapter === FEED_ADAPTER) return feedVenue({ db, clock: options.clock }, id);
    return adapter === ALPACA_ADAPTER && broker ? alpacaVenue(broker) : null;
  };
}
