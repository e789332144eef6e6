import type { AccountConfig } from "@/lib/core/state/account-config";
import type { Environment } from "@/lib/venues/common/environment";
import { openUpstream, type Upstream } from "./upstream";

// An MCP server is made for each HTTP request. The children outlive them: one for each account of a desk.
const children = new WeakMap<object, Map<string, Upstream>>();

export function upstreamFor(desk: object, config: AccountConfig, env: Environment): Upstream {
  const byAccount = children.get(desk) ?? new Map<string, Upstream>();
  const upstream = byAccount.get(config.id) ?? openUpstream(config, env);
  children.set(desk, byAccount.set(config.id, upstream));
  return upstream;
}

export async function closeUpstreams({ desk }: { desk: object }): Promise<void> {
  await Promise.all([...(children.get(desk)?.values() ?? [])].map((upstream) => upstream.close()));
}
