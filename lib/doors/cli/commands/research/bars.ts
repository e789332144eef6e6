import type { Command } from "commander";
import { refusal } from "@/lib/core/errors";
import type { TradeContext } from "@/lib/core/trade";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readInputFile } from "@/lib/doors/cli/common/files";
import { interruptible } from "@/lib/doors/cli/common/interrupt";
import { paragraphs, table } from "@/lib/doors/cli/common/terminal";
import type { Bars } from "@/lib/features/research/bars/bar";
import { barsCacheDir, cachePathOf, writeCached } from "@/lib/features/research/bars/cache";
import { contextAt, featuresOf } from "@/lib/features/research/bars/features";
import { fetchBars } from "@/lib/features/research/bars/fetch-bars";
import type { BarsFileOptions } from "@/lib/features/research/bars/read-file";
import { type BarsSummary, summariseBars } from "@/lib/features/research/bars/summary";

interface BarsFlags extends BarsFileOptions {
  days?: string;
  keep?: boolean;
}

async function fromFile(cli: Cli, file: string, flags: BarsFlags): Promise<Bars> {
  if (flags.days !== undefined) throw refusal("invalid_input", "--days is for Binance. A file is read whole.");
  const { MAX_BARS_FILE_BYTES, readBarsFile } = await import("@/lib/features/research/bars/read-file");
  const bars = readBarsFile(await readInputFile(file, MAX_BARS_FILE_BYTES), file, flags);
  if (flags.keep) {
    const path = cachePathOf(barsCacheDir(cli.config().dataDir), bars.symbol, bars.timeframe, "file");
    await writeCached(path, { bars, completeFromMs: bars.openTimeMs[0] ?? 0 });
  }
  return bars;
}

async function fromBinance(cli: Cli, { symbol, timeframe, days }: BarsFlags): Promise<Bars> {
  if (symbol === undefined) throw refusal("invalid_input", "Give a file of bars, or --symbol to fetch them from Binance.");
  const request = { symbol, timeframe, days: days === undefined ? undefined : Number(days) };
  const cacheDir = barsCacheDir(cli.config().dataDir);
  return interruptible((signal) => fetchBars(request, { env: cli.env, cacheDir, signal, onProgress: cli.note }));
}

function describe(summary: BarsSummary, context: TradeContext, kept: boolean): string {
  const { symbol, timeframe, source, bars, from, to, gaps } = summary;
  const shown = (value: string | number): string => (typeof value === "number" ? `${Number(value.toPrecision(6))}` : value);
  const conditions = Object.entries(context).map(([field, value]) => `${field} ${shown(value)}`);
  const longest = gaps.longest.map((gap) => [gap.from, gap.to, `${gap.missingBars}`]);
  return paragraphs(
    `${symbol}: ${bars} bars of ${timeframe} from ${source}, ${from} to ${to}.`,
    `Gaps: ${gaps.count}. Missing bars: ${gaps.missingBars}.${gaps.weekends > 0 ? ` Weekends, not counted: ${gaps.weekends}.` : ""}`,
    gaps.count > 0 && table(["From", "To", "Missing bars"], longest),
    `At the last close: ${conditions.join(", ")}.`,
    kept ? `They are kept as ${symbol}.` : "Nothing was stored. Add --keep to let recall use these bars.",
  );
}

async function run(cli: Cli, file: string | undefined, flags: BarsFlags): Promise<void> {
  const bars = file === undefined ? await fromBinance(cli, flags) : await fromFile(cli, file, flags);
  const [summary, context] = [summariseBars(bars), contextAt(featuresOf(bars), bars.close.length - 1)];
  const kept = file === undefined || flags.keep === true;
  cli.report({ json: { ...summary, context, kept }, text: describe(summary, context, kept) });
}

export function addBars(research: Command, cli: Cli): void {
  research
    .command("bars [file]")
    .description("read market bars from a file or from Binance, and report their gaps")
    .option("--symbol <symbol>", "the pair to fetch, or the symbol of the file's bars")
    .option("--timeframe <timeframe>", "1m, 5m, 15m, 30m, 1h, 4h, 1d or 1w (default: the file's, or 1h)")
    .option("--days <days>", "how far back to fetch (default: 90)")
    .option("--keep", "keep the file's bars for recall, in place of an earlier file's of that symbol and timeframe")
    .option("--timezone <zone>", "the zone of times that state none, such as UTC or Europe/Athens")
    .option("--date-order <order>", "dmy or mdy, for dates such as 01/02/2026")
    .option("--decimal-mark <mark>", '"." or ",", for numbers such as 1,234')
    .action((file: string | undefined, flags: BarsFlags) => run(cli, file, flags));
}
