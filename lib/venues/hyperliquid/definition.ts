import type { VenueDefinition } from "../common/definition";

export const hyperliquid: VenueDefinition<"hyperliquid", never, { address?: string }> = {
  name: "hyperliquid",
  label: "Hyperliquid",
  sync: {
    summary: "an address's fills; no key is needed",
    settings: { address: { kind: "text", label: "Address", help: "the same as the argument", valueName: "address" } },
    argument: "address",
    open: async (context, options) => (await import("./sync")).hyperliquidSource(context, options),
  },
};
