export { readBreakdown } from "./breakdown";
export { readFundCurve } from "./fund-curve";
export { listGroups } from "./group-summary";
export { listTradingAccounts, readFund } from "./read-fund";
export { readGroup, readGroupHistory } from "./read-group";
export { tryGroup } from "./try-group";
