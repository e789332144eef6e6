import { z } from "zod";
import { accountIdSchema, labelSchema } from "@/lib/core/names";
import { mandateSchema } from "@/lib/core/rules";
import { adoptLimit } from "@/lib/features/history/replay/adopt-limit";
import { consoleOperation } from "./operation";

const limitSchema = z.strictObject({ account: accountIdSchema, limit: mandateSchema.shape.maxSizeAfterLosses.unwrap() });

export const HISTORY_OPERATIONS = {
  replayLimit: consoleOperation({
    permission: "read",
    input: limitSchema.extend({ currency: labelSchema }),
    run: ({ histories, workspace, actor }, input) => histories.replayLimit({ ...input, actor, database: workspace.database }),
  }),
  adoptLimit: consoleOperation({
    permission: "operate",
    input: limitSchema.extend({ from: accountIdSchema, expectedVersion: z.int() }),
    run: ({ desk, actor }, adoption) => adoptLimit(desk.gate, actor, adoption),
  }),
};
