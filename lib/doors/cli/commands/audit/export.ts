import { DateTime } from "luxon";
import { refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { streamToNewFile } from "@/lib/doors/cli/common/files";
import { noSuchAccount } from "@/lib/doors/cli/common/load-account";
import { asJsonLines, exportLines } from "@/lib/features/audit/export/export";
import { checkpointNow } from "@/lib/features/audit/signing/days";
import type { ExportFilter } from "@/lib/features/audit/signing/format";
import { openSigner } from "@/lib/features/audit/signing/signing-key";

interface ExportOptions {
  out?: string;
  account?: string[];
  strategy?: string;
  from?: string;
  to?: string;
}

function filterOf({ account, strategy, ...bounds }: ExportOptions): ExportFilter {
  const [from, to] = (["from", "to"] as const).map((name) => {
    const text = bounds[name];
    if (text === undefined) return undefined;
    const time = /^\d{4}-\d\d-\d\d/.test(text) && DateTime.fromISO(text, { zone: "utc" }).toISO();
    if (time) return time;
    throw refusal("invalid_input", `--${name}: expected a date such as 2026-03-02, or a time such as 2026-03-02T15:00:00Z.`);
  });
  if (from && to && from >= to) throw refusal("invalid_input", "--to: it is not included, so it must be later than --from.");
  return { accounts: account, strategy, from, to };
}

export async function exportLog(cli: Cli, options: ExportOptions): Promise<void> {
  const { out } = options;
  if (cli.wantsJson && out === undefined) {
    throw refusal("invalid_input", "--json: an export is JSON Lines, not one document. Add --out FILE, or leave --json out.");
  }
  const filter = filterOf(options);
  const checkpoint = await cli.withDesk(async ({ store, gate }) => {
    const ids = await store.accountIds();
    const unknown = filter.accounts?.find((id) => !ids.includes(id));
    if (unknown !== undefined) throw noSuchAccount(unknown);
    const signed = await checkpointNow(store, openSigner(cli.config()), gate.clock);
    const text = asJsonLines(exportLines(store.db, signed, filter));
    await (out === undefined ? cli.stream(text) : streamToNewFile(out, text));
    return signed;
  });
  if (out === undefined) return;
  const { verificationText, verifyFile } = await import("./verify");
  const result = await verifyFile(out, {});
  const text = `Wrote ${out}, signed up to event ${checkpoint.seq}. ${verificationText({ ...result, notProved: [] })}`;
  cli.report({ json: { ...result, file: out, checkpoint }, text, failed: !result.verified });
}
