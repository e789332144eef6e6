import { parseArgs } from "node:util";
import { z } from "zod";
import { parseInput } from "@/lib/core/errors";
import { killUnderLoad } from "@/testing/faults/kills";
import { bundleProgram } from "@/testing/faults/program";
import { openSite } from "@/testing/faults/site";

const { values } = parseArgs({ options: { kills: { type: "string", default: "100" } } });
const kills = parseInput(z.coerce.number().int().min(1), values.kills, "--kills");

const [program, site] = await Promise.all([bundleProgram(), openSite({ paper: 32, alpaca: 16 })]);
try {
  const report = await killUnderLoad(program, site, kills, (done) => {
    if (done % 10 === 0) console.error(`${done} of ${kills} kills`);
  });
  console.table({
    Kills: report.kills,
    "Decisions acknowledged": report.acknowledged,
    "Orders at the venues": report.venueOrders,
    "Proposals cut off by a kill": report.interrupted,
    "Of those, found stored when repeated": report.foundStored,
    "Acknowledged decisions lost": report.lost.length,
    "Orders doubled or unaccounted for": report.doubled.length,
    "Problems found by doctor": report.damage.length,
  });
  const failures = [...report.lost, ...report.doubled, ...report.damage];
  for (const failure of failures) console.error(failure);
  if (failures.length > 0) process.exitCode = 1;
} finally {
  await program.close();
  await site.close();
}
