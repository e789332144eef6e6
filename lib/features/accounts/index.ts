export { findAccountStates, stateField } from "./account-state";
export { type AccountStatus, accountStatusOf, entryBlockersOf } from "./account-status";
export { holdingsOf } from "./account-summary";
export { listAccounts } from "./list-accounts";
export { CLOSING, GROUP_DRAWDOWN_LATCHED, groupDayLatched, HALTED } from "./stop-filters";
export {
  type FirstJudging,
  isSameOutcome,
  loadFirstJudging,
  MAX_DECISIONS_TRIED,
  type MandateTrial,
  outcomeOf,
} from "./try-mandate";
