export { standingOf } from "./account-standing";
export { stateField } from "./account-state";
export { listAccounts } from "./list-accounts";
