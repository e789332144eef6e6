import { z } from "zod";
import { SECOND_MS } from "@/lib/core/time";
import { account, type StepKind, stepKind } from "./step";

const MAX_REWIND_SECONDS = 86_400;

const wireSchema = z.strictObject({
  account,
  fills: z.enum(["prompt", "late", "newest_first", "doubled"]).optional(),
  reads: z.enum(["ok", "down"]).optional(),
  tear: z.enum(["fills", "portfolio"]).optional(),
});

/** What goes wrong around the gate: its connection, its process and its clock. */
export const FAULT_STEPS: Record<string, StepKind> = {
  wire: stepKind(wireSchema, async ({ wire }, { account: _, ...faults }, id) => wire.setFaults(id, faults)),
  crash: stepKind(z.strictObject({ account, at: z.int().min(1) }), async ({ wire }, { at }) => wire.crashAt(at)),
  rewind: stepKind(z.strictObject({ account, seconds: z.int().min(0).max(MAX_REWIND_SECONDS) }), async ({ clock }, { seconds }) =>
    clock.advanceMs(-seconds * SECOND_MS),
  ),
};
