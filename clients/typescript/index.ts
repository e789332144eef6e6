import { type Decision, type Operations, ROUTES } from "./api.generated.js";
import { type Call, send } from "./send.js";
import { type ClientOptions, settingsOf } from "./settings.js";
import type { CallOptions, Receipted } from "./types.js";
import { type WaitOptions, waitForApproval } from "./wait-for-approval.js";

export type * from "./api.generated.js";
export { CountersignError } from "./error.js";
export type * from "./types.js";
export type { ClientOptions, WaitOptions };

/**
 * A request that names no `account` is for the client's. One without a `requestId` gets a random one: store your own
 * first if a restart of your program must not order twice. Any verdict is a result, not an error.
 */
export interface Client extends Operations {
  /** The decision once its hold has ended, or as it stands when the time is up. One that is not held comes back at once. */
  waitForApproval(decision: Decision, options?: WaitOptions): Promise<Receipted<Decision>>;
}

type Route = (typeof ROUTES)[keyof Operations];
type Fields = Record<string, unknown>;

function callOf({ method, path: pattern, fills }: Route, request: Fields | string, account: string): Call {
  const fields: Fields = typeof request === "string" ? {} : { ...request };
  for (const name of fills) {
    if (name === "requestId") fields.requestId ??= crypto.randomUUID();
    // A null may be a failed look-up of another account, so it is left for the server to refuse.
    else if (fields.account === undefined) fields.account = account;
  }
  const path = pattern.replace(/\{(\w+)\}/g, (_segment, name: string) => {
    const value = typeof request === "string" ? request : fields[name];
    fields[name] = undefined;
    return encodeURIComponent(String(value));
  });
  if (method === "POST") return { path, body: fields, requestId: fields.requestId as string | undefined };
  const given = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return { path: given.length > 0 ? `${path}?${new URLSearchParams(Object.fromEntries(given))}` : path };
}

/** A client for one account. It makes no call until it is asked to. */
export function createClient(clientOptions: ClientOptions): Client {
  const settings = settingsOf(clientOptions);
  const methods = Object.entries(ROUTES).map(([name, route]) => [
    name,
    (request: Fields | string = {}, options?: CallOptions) =>
      send(settings, { ...callOf(route, request, settings.account), signal: options?.signal }),
  ]);
  const operations: Operations = Object.fromEntries(methods);
  return {
    ...operations,
    waitForApproval: (held, options = {}) => waitForApproval(held, () => operations.decision(held.id, options), options),
  };
}
