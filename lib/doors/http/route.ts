import type { z } from "zod";
import type { Actor, Permission } from "@/lib/core/actor";
import type { ApiRuntime } from "./api-runtime";

export const API_PREFIX = "/api/v1";

interface Described<Output> {
  method: "GET" | "POST";
  /** Under the prefix. A segment `{id}` matches any one segment. */
  path: string;
  /** Answered without the prefix too, where TradeMemory has it. */
  alsoAtRoot?: boolean;
  operationId: string;
  summary: string;
  response: z.ZodType<Output>;
}

export interface OpenRoute<Output = unknown> extends Described<Output> {
  permission: null;
  handle(runtime: ApiRuntime): Promise<Output> | Output;
}

export interface KeyedRoute<Input = unknown, Output = unknown> extends Described<Output> {
  /** Checked before the body is read. The function that the route calls checks it again, with the account. */
  permission: Permission;
  /** The body of a POST, or the query of a GET. */
  input: z.ZodType<Input>;
  maxBodyBytes?: number;
  /** The usual media type of a route that answers with a `Streamed`. */
  streams?: string;
  handle(runtime: ApiRuntime, call: { actor: Actor; input: Input; id: string }): Promise<Output>;
}

export type Route = OpenRoute | KeyedRoute;

/** A feed is no agent, and a stream has no object to put it in. */
export const carriesReceipt = (route: Route): boolean =>
  route.permission !== null && route.permission !== "feed" && !route.streams;

// These tie a handler's types to its schemas.
export const openRoute = <Output>(route: Omit<OpenRoute<Output>, "permission">): Route => ({ ...route, permission: null });
export const keyedRoute = <Input, Output>(route: KeyedRoute<Input, Output>): Route => route;
