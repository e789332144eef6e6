import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import type { CommandMeasure } from "./timed-command";

export const machine = (): string =>
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`;

export const printRow = (...cells: (string | number)[]): void => console.log(`| ${cells.join(" | ")} |`);

/** A folder that is removed when this process ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "countersign-bench-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a script under bench/ in a process of its own, and gives its standard output. */
export const runScript = (script: string, ...args: string[]): string =>
  execFileSync(process.execPath, [...process.execArgv, join(import.meta.dirname, "..", script), ...args], { encoding: "utf8" });

export const measureCommand = <Result>(dataDir: string, ...args: string[]): CommandMeasure<Result> =>
  JSON.parse(runScript("common/timed-command.ts", dataDir, ...args));
