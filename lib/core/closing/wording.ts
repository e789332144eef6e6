import type { CloseTry } from "../state/closing";
import type { Stop, StopKind } from "../state/stops";
import type { CloseObstacle, LeftToClose } from "./left-to-close";

// The words that the console and the command line share. Each shows the times in its own way.

const STOPS: Record<StopKind, string> = {
  pause: "is paused",
  full: "is halted",
  flatten: "is under a flatten",
  daily_loss: "is past its daily loss limit",
  drawdown: "is past its drawdown limit",
  closing_on_loss: "is being closed for a loss limit",
};

/** Such as "The group fund is halted, by ann". */
export function describeStop({ kind, account, group, by }: Stop): string {
  const whose = account !== null && group !== null ? ` of the group ${group}` : "";
  return `${account === null ? `The group ${group}` : `The account ${account}`} ${STOPS[kind]}${whose}${by ? `, by ${by}` : ""}`;
}

const STAGES: Record<Exclude<LeftToClose["stage"], "retrying">, string> = {
  due: "About to be closed.",
  sent: "A close is under way.",
  unknown: "The venue has not said whether it took the close, so no other is sent.",
  confirming: "Waiting for the venue's figures to catch up with a fill.",
  entry_open: "An entry has not ended yet. Whatever it fills will be closed.",
  recorded: "The close was only recorded, since a shadow account sends nothing.",
};

const ENDINGS: Partial<Record<CloseTry["status"], string>> = {
  refused: "The venue refused the close",
  rejected: "The close was rejected",
  not_placed: "The close never reached the venue",
  cancelled: "The close was cancelled",
};

const OBSTACLES: Record<CloseObstacle, string> = {
  market_closed: "The market is closed.",
  symbol_halted: "The venue has halted the symbol.",
  venue_down: "The venue is not answering.",
};

function describeEnding(retry: LeftToClose["retry"]): string {
  const ending = (retry && ENDINGS[retry.after]) ?? "The close ended unfilled";
  return retry?.reason ? `${ending}: ${retry.reason.replace(/\.?$/, ".")}` : `${ending}.`;
}

/** Why it is still there. */
export function describeLeft({ stage, obstacle, retry }: LeftToClose): string {
  return [obstacle && OBSTACLES[obstacle], stage === "retrying" ? describeEnding(retry) : STAGES[stage]]
    .filter(Boolean)
    .join(" ");
}
