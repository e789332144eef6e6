export { headlineOf, type ListedSubject, listSubjects } from "./list-reports";
export { type ReportPeriod, reportPath } from "./params";
export { resultInWords } from "./wording";
