export type { ActivityFilter } from "./filter";
export type { ActivityItem } from "./item";
export { listActivity } from "./list-activity";
