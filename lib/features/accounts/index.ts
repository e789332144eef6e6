export { findAccountStates, stateField } from "./account-state";
export { accountStatusOf } from "./account-status";
export { listAccounts } from "./list-accounts";
