import { z } from "zod";
import type { Permission } from "@/lib/core/actor";
import { parseInput } from "@/lib/core/errors";
import { type Context, type HttpOffer, type Operation, runNotingCall } from "@/lib/doors/operations/operation";
import type { ApiRuntime } from "@/lib/doors/runtime/runtime";

export const API_PREFIX = "/api/v1";

interface Described extends HttpOffer {
  operationId: string;
  output: z.ZodType;
}

/** A route about the server itself, which needs no key. */
export interface OpenRoute extends Described {
  permission: null;
  handle(runtime: ApiRuntime): unknown;
}

export interface KeyedRoute extends Described {
  permission: Permission;
  /** The body of a POST, or the query of a GET. */
  input: z.ZodType;
  handle(context: Context, given: unknown, inPath: Record<string, string>): Promise<unknown>;
}

export type Route = OpenRoute | KeyedRoute;

export const pathFieldsOf = (path: string): string[] => path.match(/(?<=\{)\w+(?=\})/g) ?? [];

/** A feed is no agent, and a stream has no object to put it in. */
export const carriesReceipt = ({ permission, streams }: Route): boolean =>
  permission !== null && permission !== "feed" && !streams;

export function routeOf(operationId: string, http: HttpOffer, operation: Operation): KeyedRoute {
  const { permission, input, output } = operation;
  const route = { ...http, operationId, permission, output };
  const mask: object = Object.fromEntries(pathFieldsOf(http.path).map((name) => [name, true]));
  if (Object.keys(mask).length === 0)
    return { ...route, input, handle: (context, given) => runNotingCall(operation, context, parseInput(input, given)) };
  if (!(input instanceof z.ZodObject)) throw new Error(`${operationId} has a field in its path, so its input must be an object.`);
  const [rest, path] = [input.omit(mask), input.pick(mask)];
  return {
    ...route,
    input: rest,
    handle: (context, given, inPath) =>
      runNotingCall(operation, context, { ...parseInput(rest, given), ...parseInput(path, inPath) }),
  };
}
