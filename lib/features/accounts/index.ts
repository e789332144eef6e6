export { findAccountStates, stateField } from "./account-state";
export { type AccountStatus, accountStatusOf } from "./account-status";
export { listAccounts } from "./list-accounts";
export { CLOSING, GROUP_DRAWDOWN_LATCHED, groupDayLatched, HALTED } from "./stop-filters";
