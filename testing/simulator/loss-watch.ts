import type { Decision } from "@/lib/core/messages/decisions";
import type { VenueRead } from "@/lib/core/venue-read";

const DAY_MS = 86_400_000;

/** The checker's own loss latches. They close only on evidence that the gate certainly had, so never before the gate's should. */
export class LossWatch {
  private peak = Number.NEGATIVE_INFINITY;
  private drawdown = false;
  private dailyLossUntilMs = 0;

  /** For a read that the gate called ready to trade on. */
  noteEquity({ portfolio, quotes }: VenueRead, maxDrawdown: number): void {
    let equity = Number(portfolio?.cash);
    for (const [symbol, qty] of Object.entries(portfolio?.positions ?? {}))
      equity += (Number(qty) * (Number(quotes[symbol]?.bid) + Number(quotes[symbol]?.ask))) / 2;
    if (Number.isNaN(equity)) return;
    this.peak = Math.max(this.peak, equity);
    this.drawdown ||= this.peak - equity > maxDrawdown;
  }

  /** A limit that an agent was told it had passed stays passed, though prices recover. */
  noteVerdict({ checks }: Decision, nowMs: number): void {
    const failed = checks.filter(({ passed }) => !passed).map(({ code }) => code);
    if (failed.includes("portfolio_stale")) return;
    this.drawdown ||= failed.includes("drawdown");
    if (failed.includes("daily_loss")) this.dailyLossUntilMs = (Math.floor(nowMs / DAY_MS) + 1) * DAY_MS;
  }

  /** After a deposit or a withdrawal, earlier readings are no measure. */
  forgetPeak(): void {
    this.peak = Number.NEGATIVE_INFINITY;
  }

  resume(): void {
    this.forgetPeak();
    this.drawdown = false;
  }

  latched(nowMs: number): string | null {
    return this.drawdown ? "drawdown" : nowMs < this.dailyLossUntilMs ? "daily loss" : null;
  }
}
