import { CountersignError } from "./error.js";

export interface ClientOptions {
  /** The server's address, such as http://127.0.0.1:4400. */
  url: string | undefined;
  /** From `countersign key add --role agent --account ID`. */
  key: string | undefined;
  account: string | undefined;
  /** For each attempt. 30,000 by default. */
  timeoutMs?: number;
  /** Attempts after the first. 5 by default. */
  retries?: number;
  /** The first pause, which then doubles. 250 by default. */
  retryDelayMs?: number;
}

export type Settings = { [Name in keyof ClientOptions]-?: NonNullable<ClientOptions[Name]> };

/** A timer set for longer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const invalid = (message: string): CountersignError => new CountersignError("invalid_input", message);

export function wholeNumber(name: string, value: number, least: number): number {
  if (Number.isInteger(value) && value >= least && value <= MAX_TIMER_MS) return value;
  throw invalid(`${name}: expected a whole number from ${least} to ${MAX_TIMER_MS}.`);
}

function serverAddress(url: string | undefined): string {
  const address = url && URL.canParse(url) ? new URL(url) : null;
  if (!address || !/^https?:$/.test(address.protocol) || address.username || address.password || address.search) {
    throw invalid("url: expected an address such as http://127.0.0.1:4400, with no user name or query.");
  }
  return address.origin + address.pathname.replace(/(\/api\/v1)?\/?$/, "");
}

export function settingsOf({ url, key, account, timeoutMs = 30_000, retries = 5, retryDelayMs = 250 }: ClientOptions): Settings {
  // Checked here because fetch would quote a malformed key in its error.
  if (!key || !/^[!-~]+$/.test(key.trim())) throw invalid("key: expected the key that `countersign key add` printed.");
  if (!account) throw invalid("account: expected the id of one of the key's accounts.");
  return {
    url: serverAddress(url),
    key: key.trim(),
    account,
    timeoutMs: wholeNumber("timeoutMs", timeoutMs, 1),
    retries: wholeNumber("retries", retries, 0),
    retryDelayMs: wholeNumber("retryDelayMs", retryDelayMs, 0),
  };
}
