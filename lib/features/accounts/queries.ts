export { readAccountConfig } from "./account-state";
export { readAccountSummary } from "./account-summary";
export { hasAccounts } from "./has-accounts";
export { listAccounts } from "./list-accounts";
export { readMandateHistory } from "./mandate-history";
export { listDrawdownLatches, pageAccounts } from "./page-accounts";
export { readReconciliation } from "./reconciliation";
export { tryMandate } from "./try-mandate";
export { readUnwatched } from "./unwatched";
