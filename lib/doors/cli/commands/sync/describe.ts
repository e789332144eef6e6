import type { ImportResult } from "@/lib/features/history/import/import-history";

const listed = (amounts: Record<string, string>): string =>
  Object.entries(amounts)
    .map(([name, amount]) => `${amount} ${name}`)
    .join(", ") || "none";

export function describeImport(result: ImportResult, dryRun = false): string {
  return [
    `Fills read: ${result.fills}, of which new: ${result.newFills}.${dryRun ? " This was a dry run: nothing was stored." : ""}`,
    `Closed trades in ${result.account}: ${result.trades}, of which new: ${result.newTrades}.`,
    `Net: ${listed(result.net)}. Open: ${listed(result.open)}.`,
    ...result.gaps.map((gap) => `Gap: ${gap}`),
  ].join("\n");
}
