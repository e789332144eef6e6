import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { type Actor, authorize, can } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import { accountIdSchema } from "@/lib/core/names";
import { readQuery } from "@/lib/doors/http/request";

const ADDRESS = /^\/mcp(?:\/proxy\/([^/?]+))?\/?(\?.*)?$/;
const querySchema = z.strictObject({ account: accountIdSchema.optional() });

export interface Address {
  proxy: boolean;
  /** The one account that the caller is confined to. */
  account: string | undefined;
}

export function readAddress(url: string): Address {
  const match = ADDRESS.exec(url);
  if (!match) throw refusal("not_found", "MCP is served at /mcp, and the broker proxy at /mcp/proxy/ACCOUNT.");
  const [, proxied, search = ""] = match;
  if (proxied) return { proxy: true, account: parseInput(accountIdSchema, proxied, "account") };
  return { proxy: false, account: parseInput(querySchema, readQuery(search), "query").account };
}

/** Only a browser sends an origin, and a page of another site has no business here. */
export function refuseForeignOrigin({ headers }: IncomingMessage, publicUrl: string): void {
  if (headers.origin === undefined || headers.origin === publicUrl) return;
  throw refusal("forbidden", `Origin: only ${publicUrl} may call this address from a browser.`);
}

/** An address can narrow what a key reaches, and never widen it. */
export function confine(actor: Actor, { proxy, account }: Address): Actor {
  authorize(actor, proxy ? "propose" : "read", account);
  // The caller is a model, whoever's key it holds: it gets no waiver of `min_hold`, and no say over every account's memory.
  const role = can(actor, "operate") ? "agent" : actor.role;
  return { ...actor, role, accounts: account ? [account] : actor.accounts };
}
