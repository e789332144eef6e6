import type { AccountState } from "@/lib/core/state/account-state";

/** Alpaca writes a pair as BTC/USD in orders and BTCUSD in positions. The account knows it by the first. */
export function accountSymbol({ mandate, ledger }: AccountState, written: string): string {
  const symbol = written.trim().toUpperCase();
  const known = [...Object.keys(ledger.positions), ...mandate.rules.symbols];
  return known.includes(symbol) ? symbol : (known.find((each) => each.replace("/", "") === symbol) ?? symbol);
}
