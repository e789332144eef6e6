import { DAY_MS, HOUR_MS, SECOND_MS } from "@/lib/core/time";
import { exactly, minus, type Range, spanOf, sumOf, widened } from "../model/range";
import { type HaltLevel, type Limits, TIMEZONES } from "../model/script";
import type { Member } from "./member";

export const LOSS_LIMITS = { daily_loss: "maxDailyLoss", drawdown: "maxDrawdown" } as const;
export type LossCode = keyof typeof LOSS_LIMITS;
export const LOSS_CODES = Object.keys(LOSS_LIMITS) as LossCode[];

interface Settings {
  /** How far a sum of the members' stored figures may be from what they were shown. */
  slack: number;
  /** How long a reading that only follows prices may go unstored. */
  intervalMs: number;
}

/** A group as its operators set it, and what its losses count from. A result is equity less transfers, summed over the members. */
export class Group {
  halt: HaltLevel | null = null;
  private readonly latched = { daily_loss: false, drawdown: false };
  private readonly from: Record<LossCode, Range>;
  private dayEndsMs: number;
  /** The results of which one is the last stored reading, from which a new day would count. */
  private recent: { atMs: number; result: Range }[];
  /** By member: the latest read of which the group has surely been told. */
  private readonly toldAtMs = new Map<Member, number>();

  constructor(
    readonly name: string,
    public members: Member[],
    public limits: Limits,
    private nowMs: number,
    private readonly settings: Settings,
  ) {
    const result = this.resultIfRead(members);
    this.from = { daily_loss: result, drawdown: result };
    this.recent = [{ atMs: nowMs, result }];
    this.dayEndsMs = this.nextMidnight();
  }

  limitOf(code: LossCode): number | undefined {
    return this.limits[LOSS_LIMITS[code]];
  }

  /** Removing a limit opens its latch, for as long as it is away. */
  isLatched(code: LossCode): boolean {
    return this.latched[code] && this.limitOf(code) !== undefined;
  }

  get latches(): LossCode[] {
    return LOSS_CODES.filter((code) => this.isLatched(code));
  }

  /** The result as a gate may have it, which has itself read these members in the present step. */
  resultIfRead(read: readonly Member[], among = this.members): Range {
    const each = among.map((member) => (read.includes(member) ? member.resultSinceRead : member.result));
    return widened(sumOf(each), this.settings.slack);
  }

  /** One member's loss may be another's gain. So the sum is known only in a step that tried to read all who have positions or orders. */
  get confirmedResult(): Range | null {
    const holders = this.members.length > 1 ? this.members.filter(({ isSurelyInPlay }) => isSurelyInPlay) : [];
    return holders.every(({ step }) => step.tried) ? this.resultIfRead(holders) : null;
  }

  lossAt(code: LossCode, result: Range): Range {
    return minus(this.from[code], result);
  }

  /** The others of whom the venue has shown nothing whole for too long. */
  unreadBeside(member: Member): Member[] {
    return this.members.filter((other) => other !== member && this.isOld(other, other.readAtMs));
  }

  mayLackReadBeside(member: Member): boolean {
    return this.members.some((other) => other !== member && this.isOld(other, this.toldAtMs.get(other) ?? 0));
  }

  startStep(nowMs: number): void {
    this.nowMs = nowMs;
    if (nowMs < this.dayEndsMs) return;
    this.from.daily_loss = spanOf(this.recent.map(({ result }) => result));
    this.latched.daily_loss = false;
    this.dayEndsMs = this.nextMidnight();
  }

  /** Allows for a peak that the gate may have stored in the present step. None rises while a member in play cannot be read. */
  allowPeak(): void {
    if (this.members.length > 1 && this.members.some(({ isSurelyInPlay, step }) => isSurelyInPlay && step.readFrom < 0)) return;
    const { low, high } = this.from.drawdown;
    this.from.drawdown = { low, high: Math.max(high, this.confirmedResult?.high ?? high) };
  }

  /** After a background pass that ran alone and to its end, the gate has the result, and the peak if it is one. */
  notePass(): void {
    const result = this.resultIfRead(this.members);
    if (this.members.every(({ mayBeInPlay, step }) => !mayBeInPlay || step.readFrom >= 0))
      this.from.drawdown = { ...this.from.drawdown, low: Math.max(this.from.drawdown.low, result.low) };
    this.recent = [
      ...this.recent.filter(({ atMs }) => atMs > this.nowMs - this.settings.intervalMs),
      { atMs: this.nowMs, result },
    ];
  }

  noteResult(): void {
    this.recent.push({ atMs: this.nowMs, result: this.resultIfRead([]) });
  }

  /** After a step in which no gate crashed. */
  noteReadsStored(): void {
    for (const member of this.members) if (member.step.readFrom >= 0) this.toldAtMs.set(member, this.nowMs);
  }

  latch(code: LossCode): void {
    this.latched[code] = true;
  }

  resume(): void {
    if (this.latched.drawdown) this.from.drawdown = this.resultIfRead(this.members);
    this.latched.drawdown = false;
    this.halt = null;
  }

  /** Whoever joins or leaves is a transfer, and whoever joins is read first. */
  change(members: Member[], limits: Limits): void {
    const joining = members.filter((member) => !this.members.includes(member));
    const leaving = this.members.filter((member) => !members.includes(member));
    const worth = (some: Member[]): Range => (some.length > 0 ? this.resultIfRead(joining, some) : exactly(0));
    const moved = (result: Range): Range => sumOf([result, minus(worth(joining), worth(leaving))]);
    this.noteResult();
    for (const code of LOSS_CODES) this.from[code] = moved(this.from[code]);
    this.recent = this.recent.map(({ atMs, result }) => ({ atMs, result: moved(result) }));
    for (const member of leaving) this.toldAtMs.delete(member);
    this.members = members;
    this.limits = limits;
  }

  private isOld({ terms }: Member, readAtMs: number): boolean {
    return this.nowMs - readAtMs > terms.mandate.maxPortfolioAgeSeconds * SECOND_MS;
  }

  private nextMidnight(): number {
    const aheadMs = TIMEZONES[this.limits.timezone] * HOUR_MS;
    return (Math.floor((this.nowMs + aheadMs) / DAY_MS) + 1) * DAY_MS - aheadMs;
  }
}
