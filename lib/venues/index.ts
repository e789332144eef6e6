import type { AccountConfig } from "@/lib/core/state/account-state";
import type { TradingDefinition, VenueAdapter, VenueDefinition, VenueHost } from "./common/definition";
import type { VenueTraits } from "./common/venue";
import * as registry from "./registry";

type TermsAt<Definition> = Definition extends VenueDefinition<infer Name, infer Terms, infer _> ? { venue: Name } & Terms : never;

/** A venue's name, with the terms on which an account opens there. */
export type VenueTerms = TermsAt<(typeof registry)[keyof typeof registry]>;

export type TradingVenue = Pick<VenueDefinition, "name" | "label"> & TradingDefinition;

export const VENUES: readonly VenueDefinition[] = Object.values(registry);

/** The venues at which an account can be opened. The paper exchange comes first, because it needs no set-up. */
export const TRADING_VENUES: readonly TradingVenue[] = VENUES.flatMap(({ name, label, trading }) =>
  trading ? [{ name, label, ...trading }] : [],
).sort((a, b) => Number(!a.traits.usesPaperExchange) - Number(!b.traits.usesPaperExchange));

/** Undefined for the adapter of an imported history or a replay. */
export const tradingVenue = (name: string): TradingVenue | undefined => TRADING_VENUES.find((venue) => venue.name === name);

export const hasTrait = ({ adapter }: Pick<AccountConfig, "adapter">, trait: keyof VenueTraits): boolean =>
  tradingVenue(adapter)?.traits[trait] ?? false;

export type Adapters = (name: string) => Promise<VenueAdapter> | undefined;

/** Loads each venue's adapter once, when it is first asked for. */
export function createAdapters(host: VenueHost): Adapters {
  const loaded = new Map<string, ReturnType<Adapters>>();
  return (name) => {
    if (!loaded.has(name)) loaded.set(name, tradingVenue(name)?.load(host));
    return loaded.get(name);
  };
}
