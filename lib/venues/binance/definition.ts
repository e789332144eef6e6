import type { VenueDefinition } from "../common/definition";
import { keysFile } from "../common/settings";

export interface BinanceSyncOptions {
  /** With commas between. */
  symbols?: string;
  envFile?: string;
}

export const binance: VenueDefinition<"binance", never, BinanceSyncOptions> = {
  name: "binance",
  label: "Binance",
  sync: {
    summary: "a Binance account's spot trades",
    settings: {
      symbols: {
        kind: "text",
        label: "Pairs",
        help: "such as BTCUSDT,ETHUSDT (default: those synced before)",
        valueName: "pairs",
      },
      envFile: keysFile("BINANCE"),
    },
    open: async (context, options) => (await import("./sync")).binanceSource(context, options),
  },
};
