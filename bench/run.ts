// npm run bench -- [--small] [--profile DIR] [PART…]
import { execFileSync } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { benchSpeed, SPEED_PARTS } from "./speed";

const PARTS = [...SPEED_PARTS, "scale"];

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { small: { type: "boolean", default: false }, profile: { type: "string" } },
    allowPositionals: true,
  });
  const unknown = positionals.find((part) => !PARTS.includes(part));
  if (unknown) throw new Error(`There is no part "${unknown}". The parts are: ${PARTS.join(", ")}.`);
  const parts = positionals.length > 0 ? positionals : PARTS;
  process.stdout.write(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}\n\n`);
  if (parts.some((part) => SPEED_PARTS.includes(part))) await benchSpeed(parts, values.small, values.profile);
  if (parts.includes("scale")) {
    const size = values.small ? ["--decisions", "50000"] : [];
    execFileSync(process.execPath, [...process.execArgv, "bench/scale.ts", ...size], { stdio: "inherit" });
  }
}

void main();
