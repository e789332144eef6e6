import type { LogEvent } from "@/lib/core/events/events";
import type { RawStatement } from "../drivers/driver";
import { accountsView } from "./accounts";
import { auditView, timestampsView } from "./audit";
import { cashView } from "./cash";
import { clockView } from "./clock";
import { decisionsView, searchView } from "./decisions";
import { groupsView } from "./groups";
import { memoryView, plansView } from "./memory";
import { readingsView } from "./readings";
import { researchView } from "./research";
import { shownView } from "./shown";
import { timelineView } from "./timeline";
import { tradesView } from "./trades";
import { tableNamesOf, type View } from "./view";

/** An event goes to each in this order, so a view may read the rows of one before it. */
export const VIEWS: readonly View[] = [
  accountsView,
  groupsView,
  cashView,
  readingsView,
  decisionsView,
  searchView,
  memoryView,
  plansView,
  researchView,
  shownView,
  tradesView,
  timelineView,
  timestampsView,
  auditView,
  clockView,
];

export const VIEW_TABLES: readonly string[] = tableNamesOf(VIEWS);

export function projectOnto(views: readonly View[], event: LogEvent): RawStatement[] {
  return views.flatMap(({ projection }) => {
    const project = projection[event.type] as ((event: LogEvent) => RawStatement[]) | undefined;
    return project?.(event) ?? [];
  });
}

export const projectEvent = (event: LogEvent): RawStatement[] => projectOnto(VIEWS, event);
