import { COMMAND_LINE } from "@/lib/core/actor";
import { parseInput, refusal } from "@/lib/core/errors";
import type { Cli } from "@/lib/doors/cli/common/context";
import { readInputFile } from "@/lib/doors/cli/common/files";
import { lines } from "@/lib/doors/cli/common/terminal";
import { readTimestampStatus, type TimestampStatus } from "@/lib/features/audit/timestamps/backlog";
import { pemOfFile } from "@/lib/features/audit/timestamps/certificates";
import {
  MAX_CERTIFICATES_BYTES,
  setTimestamping,
  stampNow,
  type Timestamping,
  timestampingSchema,
} from "@/lib/features/audit/timestamps/set-timestamping";
import type { Gate } from "@/lib/gate/gate";

function describe({ url, stamped, backlog, oldestWaiting, latest, failure }: TimestampStatus): string {
  return lines(
    url ? `Timestamps are on, from ${url}.` : "Timestamps are off.",
    `Days stamped: ${stamped}. Days waiting: ${backlog}${oldestWaiting ? `, from ${oldestWaiting}` : ""}.`,
    latest && `The root of ${latest.day} was stamped at ${latest.time} by ${latest.signer}.`,
    failure && `${failure.message} A running server tries again at ${failure.retryAt}.`,
  );
}

async function reportAfter(cli: Cli, work?: (gate: Gate) => Promise<unknown>, failsOnBacklog = false): Promise<void> {
  const status = await cli.withDesk(async ({ gate, db }) => {
    await work?.(gate);
    return readTimestampStatus(db);
  });
  cli.report({ json: status, text: describe(status), failed: failsOnBacklog && status.backlog > 0 });
}

const choose = (cli: Cli, choice: Timestamping): Promise<void> =>
  reportAfter(cli, (gate) => setTimestamping(gate, COMMAND_LINE, choice));

export const showStatus = (cli: Cli): Promise<void> => reportAfter(cli);
export const turnOff = (cli: Cli): Promise<void> => choose(cli, { use: "none" });

export async function turnOn(cli: Cli, { url, certificate }: { url?: string; certificate?: string }): Promise<void> {
  if (url === undefined && certificate === undefined) return choose(cli, { use: "preset" });
  if (url === undefined || certificate === undefined) throw refusal("invalid_input", "Give --url and --certificate together.");
  const certificates = pemOfFile(await readInputFile(certificate, MAX_CERTIFICATES_BYTES), certificate);
  return choose(cli, parseInput(timestampingSchema, { use: "own", url, certificates }));
}

export function stampAll(cli: Cli): Promise<void> {
  async function stampUntilDone(gate: Gate): Promise<void> {
    while ((await stampNow(gate, COMMAND_LINE)).length > 0);
  }
  return reportAfter(cli, stampUntilDone, true);
}
