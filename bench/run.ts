// npm run bench -- [--small] [--profile DIR] [PART…]

import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { machine } from "./common/harness";
import { benchSpeed, SPEED_PARTS } from "./speed";
import { benchFlood } from "./speed/flood";

const PARTS = [...SPEED_PARTS, "flood", "scale"];

const { values, positionals } = parseArgs({
  options: { small: { type: "boolean", default: false }, profile: { type: "string" } },
  allowPositionals: true,
});
const unknown = positionals.find((part) => !PARTS.includes(part));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are: ${PARTS.join(", ")}.`);
const parts = positionals.length > 0 ? positionals : PARTS;
console.log(`${machine()}\n`);
if (parts.some((part) => SPEED_PARTS.includes(part))) await benchSpeed(parts, values.small, values.profile);
if (parts.includes("flood") && !(await benchFlood(values.small))) process.exitCode = 1;
if (parts.includes("scale")) {
  const size = values.small ? ["--decisions", "50000"] : [];
  execFileSync(process.execPath, [...process.execArgv, "bench/scale.ts", ...size], { stdio: "inherit" });
}
