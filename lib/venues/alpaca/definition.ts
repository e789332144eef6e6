import type { AccountTerms, VenueDefinition } from "../common/definition";
import { keysFile } from "../common/settings";
import type { VenueTraits } from "../common/venue";

export interface AlpacaKeys {
  envFile?: string;
  live?: boolean;
}

export type AlpacaTerms = AccountTerms & AlpacaKeys & { accountId: string };

export const TRAITS: VenueTraits = {
  reduceOnly: false,
  linkedLegs: true,
  refusesCrossing: true,
  keepsLegsInSplit: true,
  hasProxy: true,
};

export const alpaca: VenueDefinition<"alpaca", AlpacaTerms, AlpacaKeys> = {
  name: "alpaca",
  label: "Alpaca",
  trading: {
    summary: "Orders go to your Alpaca account, with keys that stay on the server.",
    settings: {
      accountId: {
        kind: "text",
        label: "Account number",
        help: "the account number or id that the keys must belong to",
        valueName: "id",
        pattern: { source: "^[A-Za-z0-9-]{1,64}$", problem: "expected Alpaca's account number or id" },
        required: true,
        // Whoever names the account puts the server's keys to use.
        commandLineOnly: true,
      },
      envFile: keysFile("ALPACA"),
      live: { kind: "switch", label: "Live", help: "trade real money" },
    },
    traits: TRAITS,
    load: async (host) => (await import(".")).alpacaAdapter(host),
  },
  sync: {
    summary: "an Alpaca account's fills, fees and splits",
    settings: { envFile: keysFile("ALPACA"), live: { kind: "switch", label: "Live", help: "the keys are a live account's" } },
    open: async (...args) => (await import("./sync")).alpacaSource(...args),
  },
};
