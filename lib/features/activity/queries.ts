export { listAccountRecords, readAccountRecord } from "./account-records";
export { listActivity } from "./list-activity";
export { listGroupNames, readActivityCurves } from "./page-parts";
export { listBreaks, listClosedTrades, listFills } from "./records";
