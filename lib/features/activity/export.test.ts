import Papa from "papaparse";
import { expect, test } from "vitest";
import { halt } from "@/lib/gate/operate/halt";
import { syncAccount } from "@/lib/gate/reconcile/sync";
import { ACCOUNT, OPERATOR, openTestDesk } from "@/testing/support/desk";
import { streamActivity } from "./export";
import { listActivity } from "./list-activity";

const NOTE = '=1+1, "quoted"\nand a second line';

test("an export holds every page, and in CSV a note is no formula while a loss stays a number", async () => {
  const desk = await openTestDesk();
  await syncAccount(desk.gate, ACCOUNT);
  desk.clock.advanceMs(1000);
  for (let count = 0; count < 205; count++) await desk.paper.charge(ACCOUNT, { amount: "-1.5" });
  await syncAccount(desk.gate, ACCOUNT);
  await halt(desk.gate, OPERATOR, { account: ACCOUNT, level: "pause", note: NOTE });
  const exported = async (format: "csv" | "jsonl"): Promise<string> => {
    const rows = streamActivity(
      (filter) => listActivity(desk.db, OPERATOR, filter),
      { format, kind: "charge,halt" },
      "http://gate.test",
    );
    return new Response(await rows).text();
  };

  const rows = Papa.parse(await exported("csv"), { header: true, skipEmptyLines: true }).data;
  expect(new Set(rows.map(({ id }) => id)).size).toBe(206);
  expect(rows[0]).toMatchObject({ author: OPERATOR.name, note: `'${NOTE}`, url: "http://gate.test/accounts/main" });
  expect(rows.at(-1)).toMatchObject({ amount: "-1.5", currency: "USD" });
  const lines = (await exported("jsonl")).trim().split("\n");
  expect([lines.length, JSON.parse(lines[0]).note]).toEqual([206, NOTE]);
});
