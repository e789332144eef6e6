import { ACCESS_OPERATIONS } from "./access";
import { ACCOUNT_OPERATIONS } from "./accounts";
import { AUDIT_OPERATIONS } from "./audit";
import { DECISION_OPERATIONS } from "./decisions";
import { FEED_OPERATIONS } from "./feed";
import { GROUP_OPERATIONS } from "./groups";
import { HALT_OPERATIONS } from "./halts";
import { HISTORY_OPERATIONS } from "./history";
import { MEMORY_OPERATIONS } from "./memory";
import type { ConsoleOperation, Operation } from "./operation";
import { RECORD_OPERATIONS } from "./records";
import { RESEARCH_OPERATIONS } from "./research";
import { WEBHOOK_OPERATIONS } from "./webhooks";

/** Every operation, by its name, which is also its `operationId` in OpenAPI. Each door takes those that name it. */
export const OPERATIONS = {
  ...DECISION_OPERATIONS,
  ...MEMORY_OPERATIONS,
  ...ACCOUNT_OPERATIONS,
  ...HALT_OPERATIONS,
  ...RECORD_OPERATIONS,
  ...GROUP_OPERATIONS,
  ...FEED_OPERATIONS,
  ...AUDIT_OPERATIONS,
  ...HISTORY_OPERATIONS,
  ...RESEARCH_OPERATIONS,
  ...ACCESS_OPERATIONS,
  ...WEBHOOK_OPERATIONS,
};

/** Those that can run outside the console. */
export const API_OPERATIONS = Object.entries<Operation | ConsoleOperation>(OPERATIONS).flatMap(([name, each]) =>
  "output" in each ? { ...each, name } : [],
);

type Table = typeof OPERATIONS;
/** The name of an operation that the console offers. */
export type ActionName = { [Name in keyof Table]: Table[Name] extends { console?: true } ? Name : never }[keyof Table];
export type ActionValue<Name extends ActionName> = Awaited<ReturnType<Table[Name]["run"]>>;
