export { readAccountConfig } from "./account-state";
export { readAccountSummary } from "./account-summary";
export { listCashMoves } from "./cash-moves";
export { readClosing, readGroupStops, readStops } from "./halts";
export { hasAccounts, listAccounts, listDrawdownLatches, pageAccounts } from "./list-accounts";
export { readMandateHistory } from "./mandate-history";
export { readReconciliation } from "./reconciliation";
export { tryMandate } from "./try-mandate";
export { readUnwatched } from "./unwatched";
