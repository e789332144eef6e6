import { refusal } from "@/lib/core/errors";
import type { AccountConfig } from "@/lib/core/state/account-state";
import { address, credential, type Environment, readEnvFile } from "../common/environment";

export interface AlpacaSettings {
  key: string;
  secret: string;
  tradingUrl: string;
  dataUrl: string;
  live: boolean;
  /** Alpaca's source of stock quotes. Without one, Alpaca picks the best that the account has. */
  stockFeed?: string;
}

const PAPER_URL = "https://paper-api.alpaca.markets";
const LIVE_URL = "https://api.alpaca.markets";
const DATA_URL = "https://data.alpaca.markets";

/** Reads the keys afresh. An account with an env file takes both from it, so that a pair is never mixed. */
export function alpacaSettingsFor({ broker }: Pick<AccountConfig, "broker">, env: Environment): AlpacaSettings {
  if (!broker) throw refusal("invalid_input", "This account is not at Alpaca.");
  const source = broker.envFile ? readEnvFile(broker.envFile) : env;
  const place = broker.envFile ?? "the environment";
  const setting = (name: string): string | undefined => source[name] || env[name] || undefined;
  const urlOf = (name: string, fallback: string): string => address(name, setting(name), fallback);
  const tradingUrl = urlOf("COUNTERSIGN_ALPACA_URL", broker.live ? LIVE_URL : PAPER_URL);
  const host = new URL(tradingUrl).hostname.replace(/\.$/, "");
  if (broker.live && host === new URL(PAPER_URL).hostname) {
    throw refusal("invalid_input", "COUNTERSIGN_ALPACA_URL names Alpaca's paper address, and this account is live.");
  }
  if (!broker.live && host === new URL(LIVE_URL).hostname) {
    throw refusal(
      "invalid_input",
      "COUNTERSIGN_ALPACA_URL names Alpaca's live address, and this account was not opened with --live.",
    );
  }
  return {
    key: credential(source, "ALPACA_API_KEY", place),
    secret: credential(source, "ALPACA_SECRET_KEY", place),
    tradingUrl,
    dataUrl: urlOf("COUNTERSIGN_ALPACA_DATA_URL", DATA_URL),
    live: broker.live,
    stockFeed: setting("COUNTERSIGN_ALPACA_FEED"),
  };
}
