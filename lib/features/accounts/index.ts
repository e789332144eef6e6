export { standingOf } from "./account-standing";
export { withinReach } from "./account-state";
export { listAccounts } from "./list-accounts";
