import { COMMAND_LINE } from "@/lib/core/actor";
import { describeStop } from "@/lib/core/closing/wording";
import type { Cli } from "@/lib/doors/cli/common/context";
import { table } from "@/lib/doors/cli/common/terminal";
import { brakeStatus } from "@/lib/doors/proxy/status";
import type { ProxyOptions } from ".";
import { proxyAccount } from "./account";

const listed = (items: string[]): string => items.join(", ") || "none";
const lossLimit = (amount: string | null, percent: string | null): string =>
  [amount, percent && `${percent}%`].filter(Boolean).join(" or ") || "no limit";

export async function status(cli: Cli, { account }: ProxyOptions): Promise<void> {
  const brake = await cli.withDesk(async (desk) =>
    brakeStatus(desk.gate, COMMAND_LINE, (await proxyAccount(desk, account)).config.id),
  );
  const rows = [
    ["Mandate", brake.policy_id],
    ["Symbols", listed(brake.allowed_symbols)],
    ["Largest order", brake.max_order_notional ?? "no limit"],
    ["Largest position", brake.max_position_notional ?? "no limit"],
    ...Object.entries(brake.mandate.perSymbol ?? {}).map(([symbol, own]) => [
      `Instead, for ${symbol}`,
      listed(Object.entries(own).map(([key, limit]) => `${key} ${limit}`)),
    ]),
    ["Daily loss", lossLimit(brake.max_daily_loss, brake.max_daily_loss_pct)],
    ["Drawdown", lossLimit(brake.max_drawdown, brake.max_drawdown_pct)],
    ["Approval from", brake.approval_notional ?? "never"],
    ["Stop required", brake.require_protective_stop ? "yes" : "no"],
    ["Halt", brake.halt ?? "none"],
    ...brake.stops.map((stop) => ["Stopped", `${describeStop(stop)}${stop.at ? `, since ${stop.at}` : ""}`]),
    ["Entries blocked by", brake.entries_blocked_by.join(", ") || "nothing, at the last read"],
    ["Positions", listed(Object.entries(brake.positions).map(([symbol, qty]) => `${qty} ${symbol}`))],
    ["Lost their stop", listed(brake.unprotected)],
    ...brake.waiting_holds.map(({ url, expires_at }) => ["Waiting", `${url} until ${expires_at}`]),
    ["Last decision", brake.last_decision ? `${brake.last_decision.summary} ${brake.last_decision.url}` : "none yet"],
  ];
  cli.report({ json: brake, text: table(["Account", `${brake.account} (${brake.account_id}, ${brake.evidence})`], rows) });
}
