export { listReports } from "./list-reports";
export { readPeriodReport } from "./read-report";
