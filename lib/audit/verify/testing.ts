import { hashEvent, type LogEvent } from "@/lib/core/events";
import { GENESIS_HASH } from "@/lib/core/hash";
import { DAY_MS } from "@/lib/core/time";
import { buy, openTestDesk, type TestDesk } from "@/lib/gate/testing";
import { checkpointNow, sealDays } from "../days";
import { exportLines } from "../export";
import type { Checkpoint, ExportFilter, ExportLine } from "../format";
import { memorySigner, type Signer } from "../signing-key";

export const isEvent = (line: ExportLine): line is LogEvent => !("kind" in line);

export interface SignedLog {
  desk: TestDesk;
  signer: Signer;
  checkpoint: Checkpoint;
  lines(filter?: ExportFilter): Promise<ExportLine[]>;
}

/** One decision on each of three days from 2026-01-05, of the strategies "first", "second" and "third". */
export async function openSignedLog(): Promise<SignedLog> {
  const desk = await openTestDesk();
  const signer = memorySigner();
  for (const strategy of ["first", "second", "third"]) {
    if (strategy !== "first") desk.clock.advanceMs(DAY_MS);
    await sealDays(desk.store, signer, desk.clock);
    await desk.propose(buy(1), { strategy, model: { name: "model-1", prompt: `Prompt of the ${strategy} day` } });
  }
  const checkpoint = await checkpointNow(desk.store, signer, desk.clock);
  async function lines(filter?: ExportFilter): Promise<ExportLine[]> {
    const all: ExportLine[] = [];
    for await (const line of exportLines(desk.db, checkpoint, filter)) all.push(line);
    return all;
  }
  return { desk, signer, checkpoint, lines };
}

/** Makes every hash and link right again, as anyone could who can write the file. */
export function rechain(lines: ExportLine[]): ExportLine[] {
  let prev = GENESIS_HASH;
  return lines.map((line) => {
    if (!isEvent(line)) return line;
    const linked = { ...line, prev };
    prev = hashEvent(linked);
    return { ...linked, hash: prev };
  });
}
