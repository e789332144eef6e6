import type { CallToolResult } from "@modelcontextprotocol/client";
import { refusal } from "@/lib/core/errors";
import { SECOND_MS } from "@/lib/core/time";
import type { ForwardedPurpose } from "@/lib/venues/common/venue";
import type { Session } from "./session";
import { isMarketData } from "./tool-classes";

/** Alpaca's server uses the gate's keys, so what it asks of the trading API comes out of the gate's request budget. */
export async function callUpstream(
  { gate, account, upstream }: Session,
  tool: string,
  args: Record<string, unknown>,
  purpose: ForwardedPurpose = "reading",
): Promise<CallToolResult> {
  const { config } = await gate.load(account);
  const waitMs = isMarketData(tool) ? 0 : ((await gate.venues(config))?.admitForwarded?.(purpose) ?? 0);
  if (waitMs > 0) {
    throw refusal(
      "rate_limited",
      `What is left of Alpaca's rate limit is kept for exits and for watching the account. Call again in ${Math.ceil(waitMs / SECOND_MS)} s. A close by symbol need not wait.`,
    );
  }
  return upstream.call(tool, args);
}
