import type { PeriodReport } from "../read-report";
import { eventSections } from "./events";
import { figureSections } from "./figures";
import type { ReportSection } from "./section";

export const sectionsOf = (report: PeriodReport): ReportSection[] => [...figureSections(report), ...eventSections(report)];
