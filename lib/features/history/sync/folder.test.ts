import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openScratch } from "@/testing/doors/scratch";
import { watchReports } from "./folder";

test("a report is given once it has stopped changing, and again only after it changes", async () => {
  const scratch = openScratch();
  const look = watchReports(scratch.dir);
  const report = scratch.file("Report.HTML", "half");
  for (const other of ["chart.png", "~$Report.xlsx", ".hidden.html"]) scratch.file(other, "x");
  expect(await look()).toEqual([]);
  appendFileSync(report, " and the rest");
  expect([await look(), await look(), await look()]).toEqual([[], [report], []]);
  appendFileSync(report, " and more");
  expect([await look(), await look(), await look()]).toEqual([[], [report], []]);
});
