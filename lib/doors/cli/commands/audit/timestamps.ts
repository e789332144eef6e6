import type { Command } from "commander";
import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readInputFile } from "@/lib/doors/cli/common/files";
import { lines } from "@/lib/doors/cli/common/terminal";
import type { TimestampStatus } from "@/lib/features/audit/timestamps/backlog";
import type { Timestamping } from "@/lib/features/audit/timestamps/set-timestamping";
import type { Gate } from "@/lib/gate/gate";

const loadVerbs = (): Promise<typeof import("@/lib/features/audit/timestamps/set-timestamping")> =>
  import("@/lib/features/audit/timestamps/set-timestamping");

function describe({ url, stamped, backlog, oldestWaiting, latest, failure }: TimestampStatus): string {
  return lines(
    url ? `Timestamps are on, from ${url}.` : "Timestamps are off.",
    `Days stamped: ${stamped}. Days waiting: ${backlog}${oldestWaiting ? `, from ${oldestWaiting}` : ""}.`,
    latest && `The root of ${latest.day} was stamped at ${latest.time} by ${latest.signer}.`,
    failure && `${failure.message} A running server tries again at ${failure.retryAt}.`,
  );
}

async function choiceOf({ url, certificate }: { url?: string; certificate?: string }): Promise<Timestamping> {
  if (url === undefined && certificate === undefined) return { use: "preset" };
  if (url === undefined || certificate === undefined) throw refusal("invalid_input", "Give --url and --certificate together.");
  const { MAX_CERTIFICATES_BYTES, timestampingSchema } = await loadVerbs();
  const bytes = await readInputFile(certificate, MAX_CERTIFICATES_BYTES);
  const { pemOfFile } = await import("@/lib/features/audit/timestamps/certificates");
  return parseInput(timestampingSchema, { use: "own", url, certificates: pemOfFile(bytes, certificate) });
}

export function addTimestamps(audit: Command, cli: Cli): void {
  const reportAfter = async (work?: (gate: Gate) => Promise<unknown>, failsOnBacklog = false): Promise<void> => {
    const { readTimestampStatus } = await import("@/lib/features/audit/timestamps/backlog");
    const status = await cli.withDesk(async ({ gate, db }) => {
      await work?.(gate);
      return readTimestampStatus(db);
    });
    cli.report({ json: status, text: describe(status), failed: failsOnBacklog && status.backlog > 0 });
  };
  const set = async (choice: Timestamping): Promise<void> => {
    const { setTimestamping } = await loadVerbs();
    await reportAfter((gate) => setTimestamping(gate, COMMAND_LINE, choice));
  };

  const timestamps = audit.command("timestamps").description("have daily roots timestamped by an RFC 3161 authority");
  timestamps
    .command("status", { isDefault: true })
    .description("show the authority and the backlog")
    .action(() => reportAfter());
  timestamps
    .command("on")
    .description("send each day's root to DigiCert, or to the authority that you name")
    .option("--url <url>", "the authority's address")
    .option("--certificate <file>", "its root certificate, as PEM or DER")
    .action(async (options: { url?: string; certificate?: string }) => set(await choiceOf(options)));
  timestamps
    .command("off")
    .description("stop asking; tokens already obtained are kept")
    .action(() => set({ use: "none" }));
  timestamps
    .command("run")
    .description("stamp the backlog now; exits with 1 if some of it remains")
    .action(async () => {
      const { stampNow } = await loadVerbs();
      await reportAfter(async (gate) => {
        while ((await stampNow(gate, COMMAND_LINE)).length > 0);
      }, true);
    });
}
